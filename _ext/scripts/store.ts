// The reader's work, in localStorage. docs/python-in-the-page.md gives the format.
const VERSION = 1;

export interface Work {
  /** The book's code for the cell when the reader last edited it. */
  original: string;
  code: string;
}

export interface Stray {
  id: string;
  code: string;
}

function parse(text: string | null): Work | undefined {
  try {
    const { version, original, code } = JSON.parse(text ?? "");
    const whole = typeof original === "string" && typeof code === "string";
    return version === VERSION && whole ? { original, code } : undefined;
  } catch {
    return undefined;
  }
}

/** Each cell has a key of its own, so two tabs meet only on the same cell. */
export class Store extends EventTarget {
  readonly #prefix: string;
  /** What this tab last read or wrote for each cell. */
  readonly #seen = new Map<string, string>();

  constructor(chapter: string) {
    super();
    this.#prefix = `pcabook:${chapter}:`;
    // A tab hears of no change while it is frozen or in the browser's history.
    for (const kind of ["storage", "pageshow", "visibilitychange"]) {
      addEventListener(kind, () => this.dispatchEvent(new Event("change")));
    }
  }

  load(id: string): Work | undefined {
    const text = this.#all().get(id) ?? "";
    const work = parse(text);
    this.#seen.set(id, work ? text : "");
    return work;
  }

  /** False if the browser refuses. Work that this tab has not seen is set aside. */
  save(id: string, work: Work): boolean {
    const key = this.#prefix + id;
    const edited = work.code !== work.original;
    const text = edited ? JSON.stringify({ version: VERSION, ...work }) : "";
    try {
      const present = localStorage.getItem(key);
      if (present && present !== this.#seen.get(id)) {
        localStorage.setItem(`${key}:${Date.now()}`, present);
        this.#seen.set(id, present);
        this.dispatchEvent(new Event("strays"));
      }
      if (edited) localStorage.setItem(key, text);
      else localStorage.removeItem(key);
    } catch {
      return !edited;
    }
    this.#seen.set(id, text);
    return true;
  }

  /** What belongs to none of these cells, or is in a format that is not known here. */
  strays(ids: string[]): Stray[] {
    return [...this.#all()]
      .filter(([id, text]) => !(ids.includes(id) && parse(text)))
      .map(([id, text]) => ({ id, code: parse(text)?.code ?? text }))
      .sort((a, b) => a.id.localeCompare(b.id));
  }

  discard(id: string): void {
    localStorage.removeItem(this.#prefix + id);
    this.dispatchEvent(new Event("strays"));
  }

  #all(): Map<string, string> {
    try {
      const keys = Object.keys(localStorage).filter((k) => k.startsWith(this.#prefix));
      return new Map(keys.map((k) => [k.slice(this.#prefix.length), localStorage[k]]));
    } catch {
      return new Map(); // The browser allows no storage, which `save` reports.
    }
  }
}
