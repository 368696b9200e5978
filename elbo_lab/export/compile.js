// @ts-check
// Run by Node in a copy of Pyodide's folder: turns the sources in code/ into its own bytecode.

const { loadPyodide } = await import(new URL("pyodide.mjs", import.meta.url).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/code", "code");
pyodide.runPython(`
import compileall, py_compile
assert compileall.compile_dir(
    "/code", quiet=1, legacy=True, optimize=2, stripdir="/code",
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
)`);
