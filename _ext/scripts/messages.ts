// What the build, the page, the worker and bookpage/bridge.py say to one another.

export interface BookCell {
  id: string;
  original: string;
  editable: boolean;
}

export interface Chapter {
  name: string;
  notebook: string;
  bytes: number;
  correct: string;
  cells: BookCell[];
}

export interface Request {
  cells: (BookCell & { code: string })[];
  run: string;
}

export interface PythonError {
  text: string;
  line: number | null;
}

/** A cell starts, prints `text`, or is `done`. */
export interface News {
  cell: string;
  text?: string;
  done?: true;
  error?: PythonError | null;
}

export type FromWorker =
  | { kind: "received"; bytes: number }
  | { kind: "news"; news: News }
  | { kind: "ready" | "answered" }
  | { kind: "failed"; reason: string };
