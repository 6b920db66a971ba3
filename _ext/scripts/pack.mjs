// node pack.mjs LIBRARIES TARGET: runs bookpage/packing.py in the page's Python.
import process from "node:process";
import { loadPyodide } from "pyodide";

// Node would quote the line that threw, which is a megabyte of Pyodide.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/libraries", process.argv[2]);
pyodide.mountNodeFS("/target", process.argv[3]);
pyodide.runPython(`
import sys
from pathlib import Path

sys.path.append("/libraries")
from bookpage.packing import pack

pack(Path("/libraries"), Path("/target"))
`);
