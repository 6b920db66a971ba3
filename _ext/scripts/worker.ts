// Python, off the page's thread. It answers requests one at a time, in order.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "../../node_modules/pyodide/pyodide-lock.json";
import type { FromWorker, Request } from "./messages";

const post = (message: FromWorker) => postMessage(message);
const fail = (error: unknown) => post({ kind: "failed", reason: String(error) });
const address = (name: string) => new URL(name, import.meta.url).href;
const plainFetch = fetch;
let received = 0;

// Pyodide reports no progress, and waits for ever if one of its downloads fails.
globalThis.fetch = async (resource, options) => {
  try {
    const response = await plainFetch(resource, options);
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, onward) {
        received += piece.length;
        post({ kind: "received", bytes: received });
        onward.enqueue(piece);
      },
    });
    response.body.pipeTo(counter.writable).catch(fail);
    // Not every host knows this type, and compiling insists on it.
    return new Response(counter.readable, {
      headers: { "Content-Type": "application/wasm" },
    });
  } catch (error) {
    fail(error);
    return new Promise(() => {}); // The page now ends this worker.
  }
};
console.warn = fail; // Pyodide's only word if a download is not WebAssembly

/** `datasets.iris()` is a plain call, so this must block. */
function fetchData(name: string): ArrayBuffer | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", address(`data/${name}`), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? request.response : undefined;
}

async function start(): Promise<(request: string) => void> {
  const [pyodide, libraries] = await Promise.all([
    loadPyodide({
      createPyodideModule,
      indexURL: address("."),
      stdLibURL: address("standard.zip"),
      lockFileContents: JSON.stringify({ info, packages: {} }),
    }),
    fetch(address("libraries.zip")).then((response) => response.arrayBuffer()),
  ]);
  globalThis.fetch = plainFetch;
  console.warn = console.info;
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(libraries, "zip", { extractDir });
  const tell = (news: string) => post({ kind: "news", news: JSON.parse(news) });
  const answer = pyodide.pyimport("bookpage.bridge").start(fetchData, tell);
  post({ kind: "ready" });
  return answer;
}

const started = start();
started.catch(fail);

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  try {
    (await started)(JSON.stringify(data));
    post({ kind: "answered" });
  } catch (error) {
    fail(error);
  }
});
