// One cell that the reader can edit and run.
import { Activity } from "./activity";
import { button, make, say } from "./dom";
import type { createEditor, Editor } from "./editor";
import type { BookCell, CellRequest, Chapter, News, PythonError } from "./messages";
import { Output } from "./output";
import type { Python } from "./python";
import type { Store } from "./store";

const NOT_SAVED =
  "Not saved: this browser's storage is full or switched off. Download your " +
  "notebook before you leave.";
const BOOK_CHANGED =
  "The book's code for this cell has changed since you edited it. Reset shows the " +
  "new code, and Undo reset brings yours back.";

export interface Page {
  chapter: Chapter;
  python: Python;
  store: Store;
  cells: Map<string, Cell>;
  request(run: string): CellRequest;
  download(): Promise<void>;
}

export class Cell {
  code: string;
  unsaved = false;
  readonly input: HTMLElement;
  readonly #listing: HTMLElement;
  readonly #output: Output;
  readonly #activity: Activity;
  readonly #run = button("Run", () => this.run());
  readonly #reset = button("Reset", () => this.#resetOrUndo());
  readonly #download = button("Download my notebook", () => this.page.download());
  readonly #notice = make("p", { className: "cell-notice", role: "alert" });
  #editor: Editor | undefined;
  #beforeReset: string | undefined;
  /** The code that the output on show came from. */
  #outputOf: string | undefined;

  constructor(
    readonly book: BookCell,
    tools: HTMLElement,
    readonly page: Page,
  ) {
    this.code = this.#outputOf = book.original;
    this.input = tools.parentElement as HTMLElement;
    this.#listing = this.input.querySelector("pre") as HTMLElement;
    this.#output = new Output(this.input, page.chapter.correct);
    this.#activity = new Activity(page.python, this.#run, () => this.run());
    this.#run.classList.add("primary");
    const keys = "Shift+Enter runs. Esc, then Tab, leaves the editor.";
    tools.append(this.#run, this.#reset, ...this.#activity.parts);
    tools.append(make("span", { className: "cell-keys" }, keys), this.#download);
    tools.after(this.#notice);
    this.#download.classList.add("quiet");
    this.loadWork();
  }

  addEditor(create: typeof createEditor, label: string): void {
    const edited = (code: string) => {
      this.page.python.start(); // so that it is ready by the time they press Run
      this.#beforeReset = undefined;
      this.code = code;
      this.#save();
    };
    this.#editor = create({ code: this.code, label, edited, run: () => this.run() });
    this.#listing.after(this.#editor.element);
    this.#listing.hidden = true; // The copy button still reads it.
  }

  /** Take up what is stored: on opening the page, and when another tab writes. */
  loadWork(): void {
    if (this.unsaved) return;
    const work = this.page.store.load(this.book.id);
    const code = work?.code ?? this.book.original;
    if (code !== this.code) {
      this.#beforeReset = work ? undefined : this.code;
      this.#show(code);
    }
    const changed = work && work.original !== this.book.original;
    say(this.#notice, changed && code !== this.book.original ? BOOK_CHANGED : "");
    this.#refresh();
  }

  async run(): Promise<void> {
    if (this.#activity.busy) return;
    const request = this.page.request(this.book.id);
    let printed = "";
    let frame = 0;
    const hear = ({ cell: id, text, done, error }: News) => {
      const cell = this.page.cells.get(id);
      const code = request.cells.find((sent) => sent.id === id)?.code;
      // Each `print` sends news twice, and each showing lays the page out again.
      cancelAnimationFrame(frame);
      if (text !== undefined) {
        printed += text;
        const show = () => this.#showOutput(code, printed);
        if (cell === this) frame = requestAnimationFrame(show);
      } else if (done) {
        if (cell === this) {
          this.#showOutput(code, printed, error);
          this.#activity.say(error ? "Failed." : "Done.");
        } else {
          if (cell) cell.#ranForAnother(code, printed, error);
          if (error) this.#blockedBy(cell, error);
        }
      } else {
        printed = "";
        this.#activity.say(cell === this ? "Running…" : "Running the cells it needs…");
      }
    };
    this.#run.ariaDisabled = this.input.ariaBusy = "true";
    await this.#activity.ask(request, hear);
    this.#run.ariaDisabled = this.input.ariaBusy = null;
  }

  #showOutput(
    code: string | undefined,
    text: string,
    error?: PythonError | null,
  ): void {
    this.#outputOf = code;
    this.#output.show(text, error);
    this.#editor?.markLine((code === this.code && error?.line) || null);
    this.#refresh();
  }

  /** Only a change is shown, or the page would shift and a screen reader would talk. */
  #ranForAnother(
    code: string | undefined,
    text: string,
    error?: PythonError | null,
  ): void {
    if (!error && code === this.#outputOf && this.#output.shows(text)) return;
    this.#showOutput(code, text, error);
    if (!this.#activity.busy) this.#activity.say(error ? "Failed." : "");
  }

  #blockedBy(cell: Cell | undefined, error: PythonError): void {
    const lead = cell
      ? "This cell needs an earlier one, which failed. Mend or reset it.\n"
      : "This cell needs the chapter's set-up code, which failed.\n";
    this.#showOutput(this.code, "", { text: lead + error.text, line: null });
    this.#activity.say("Not run.");
    if (cell) this.#output.offer(button("Go to that cell", () => cell.#run.focus()));
  }

  #resetOrUndo(): void {
    const undone = this.#beforeReset;
    if (undone === undefined && this.code !== this.book.original) {
      this.#beforeReset = this.code;
    } else this.#beforeReset = undefined;
    this.#show(undone ?? this.book.original);
    if (undone === undefined) {
      this.#output.showStored();
      this.#outputOf = this.book.original;
    }
    this.#save();
  }

  #show(code: string): void {
    this.code = code;
    this.#editor?.show(code);
  }

  #save(): void {
    const work = { original: this.book.original, code: this.code };
    this.unsaved = !this.page.store.save(this.book.id, work);
    say(this.#notice, this.unsaved ? NOT_SAVED : "");
    if (!this.#activity.busy) this.#activity.say("");
    this.#refresh();
  }

  #refresh(): void {
    const listed = this.#listing.textContent?.trimEnd() === this.code.trimEnd();
    if (!listed) this.#listing.textContent = this.code;
    say(this.#reset, this.#beforeReset === undefined ? "Reset" : "Undo reset");
    this.#download.hidden = this.code === this.book.original;
    this.#output.outdated = this.code !== this.#outputOf;
  }
}
