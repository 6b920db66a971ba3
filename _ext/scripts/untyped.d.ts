declare module "*.css";
declare module "pyodide/pyodide.asm.mjs";
