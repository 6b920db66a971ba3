// The chapter's notebook with the reader's code in it, as a download.
import { make } from "./dom";
import type { Chapter } from "./messages";
import type { Stray } from "./store";

interface NotebookCell {
  id: string;
  cell_type: string;
  source: string | string[];
  metadata: object;
  outputs?: [];
  execution_count?: null;
}

const UNRUN = { outputs: [], execution_count: null } satisfies Partial<NotebookCell>;
const codeCell = (id: string, source: string): NotebookCell => ({
  id,
  source,
  cell_type: "code",
  metadata: {},
  ...UNRUN,
});

/** Without a connection there is no prose, but the reader's code must still get out. */
async function published(chapter: Chapter): Promise<{ cells: NotebookCell[] }> {
  try {
    return await (await fetch(chapter.notebook)).json();
  } catch {
    const cells = chapter.cells.map(({ id, original }) => codeCell(id, original));
    return { cells };
  }
}

export async function downloadNotebook(
  chapter: Chapter,
  edits: Map<string, string>,
  strays: Stray[],
): Promise<void> {
  const notebook = await published(chapter);
  const unplaced = new Map(edits);
  for (const cell of notebook.cells) {
    if (cell.cell_type === "code" && unplaced.delete(cell.id)) {
      Object.assign(cell, { source: edits.get(cell.id) }, UNRUN);
    }
  }
  const rest = [...unplaced.values(), ...strays.map((stray) => stray.code)];
  if (rest.length) {
    const source = "## Your other work\n\nThis code has no cell in this edition.";
    notebook.cells.push(
      { id: "other-work", cell_type: "markdown", metadata: {}, source },
      ...rest.map((code, index) => codeCell(`other-work-${index}`, code)),
    );
  }
  const whole = { nbformat: 4, nbformat_minor: 5, metadata: {}, ...notebook };
  const type = "application/x-ipynb+json";
  const href = URL.createObjectURL(
    new Blob([JSON.stringify(whole, null, 1)], { type }),
  );
  make("a", { href, download: `my_${chapter.name.split("/").at(-1)}.ipynb` }).click();
}
