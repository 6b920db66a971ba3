// Wires a chapter's cells and playgrounds to Python, to saved work and to the editor.
import "./page.css";
import { Cell, type Page } from "./cell";
import { button, make } from "./dom";
import type { Chapter } from "./messages";
import { downloadNotebook } from "./notebook";
import { addPlaygrounds } from "./playgrounds";
import { Python } from "./python";
import { Store } from "./store";
import { Strays } from "./strays";

const chapter: Chapter = JSON.parse(
  document.getElementById("chapter-code")?.textContent ?? "",
);
const cells = new Map<string, Cell>();
const store = new Store(chapter.name);
const findStrays = () => store.strays([...cells.keys()]);

const page: Page = {
  chapter,
  cells,
  store,
  python: new Python(chapter.bytes),
  request: (run) => ({
    run,
    cells: chapter.cells.map((book) => ({
      ...book,
      code: cells.get(book.id)?.code ?? book.original,
    })),
  }),
  download() {
    const edited = [...cells.values()].filter((c) => c.code !== c.book.original);
    const edits = new Map(edited.map((cell) => [cell.book.id, cell.code]));
    return downloadNotebook(chapter, edits, findStrays());
  },
};

for (const book of chapter.cells) {
  const tools = document.querySelector<HTMLElement>(`[data-cell="${book.id}"]`);
  if (tools) cells.set(book.id, new Cell(book, tools, page));
}

addPlaygrounds(chapter.playgrounds, page.python);

const strays = new Strays((id) => store.discard(id), page.download);
document.querySelector("article h1")?.after(strays.element);
strays.show(findStrays());
store.addEventListener("strays", () => strays.show(findStrays()));
store.addEventListener("change", () => {
  for (const cell of cells.values()) cell.loadWork();
  strays.show(findStrays());
});
addEventListener("beforeunload", (event) => {
  if ([...cells.values()].some((cell) => cell.unsaved)) event.preventDefault();
});

async function addEditors(attempt = 0): Promise<void> {
  // A browser remembers that an import failed, so each attempt needs a new address.
  const address = new URL(`editor.js?${attempt}`, import.meta.url);
  try {
    const { createEditor }: typeof import("./editor") = await import(address.href);
    [...cells.values()].forEach((cell, index) => {
      cell.addEditor(createEditor, `Python code, cell ${index + 1}`);
    });
  } catch {
    const retry = () => {
      for (const notice of notices) notice.remove();
      addEditors(attempt + 1);
    };
    const notices = [...cells.values()].map((cell) => {
      const words = ["The editor could not be downloaded. ", button("Retry", retry)];
      return cell.input.appendChild(make("p", { className: "cell-notice" }, ...words));
    });
  }
}

const approach = new IntersectionObserver(
  (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    approach.disconnect();
    addEditors();
  },
  { rootMargin: "400px" },
);
for (const cell of cells.values()) approach.observe(cell.input);
