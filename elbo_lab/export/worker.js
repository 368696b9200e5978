// @ts-check
// Starts Python, and hands it the page's requests one at a time. host.js is the other end.

/** @typedef {{name: string, text: string, upload?: Blob, fileKey: string}} Job */
/** @typedef {object} Plan What site.py says of this export.
 * @property {Record<string, string>} paths
 * @property {Record<string, string>} bundles
 * @property {Record<string, string[]>} needs What to fetch for a view while Python starts. */

const RETRY = 1000; // milliseconds
const STEPS = 4;

/** @type {Plan} */ let plan;
/** @type {Map<string, Uint8Array>} */ const arrived = new Map();
/** @type {Map<string, Promise<unknown>>} */ const asked = new Map();
/** @type {any} */ let viz;
/** @type {Promise<(job: Job, upload: Uint8Array) => any> | undefined} */ let python;
/** @type {Promise<unknown>} */ let turn = Promise.resolve();
let onCompiling = () => {};
/** Until then, Python itself has the line. @type {Promise<void>} */
const compiling = new Promise((done) => {
  onCompiling = done;
});

/** @param {string} name */
const address = (name) => new URL(`../../${plan.paths[name]}`, import.meta.url).href;

/** An import cannot wait for a promise, so this blocks, for as long as the network is away.
 * @param {string} url */
function fetchNow(url) {
  postMessage({ loading: true });
  for (;;) {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {} // its status is then 0
    if (request.status === 200) return new Uint8Array(request.response);
    postMessage({ missing: url });
    for (const until = performance.now() + RETRY; performance.now() < until; );
  }
}

/** @param {string} name @param {() => string} url */
function take(name, url) {
  const file = arrived.get(name) ?? fetchNow(url());
  arrived.delete(name);
  return file;
}

/** @param {string} name */
const recording = (name) => new URL(`../recordings/${name}.bin`, import.meta.url).href;

/** Should this fail, `take` tries again. Graphviz has to be ready beforehand. @param {string} name */
async function fetchAhead(name) {
  await compiling;
  if (name === "viz.js") {
    viz = await (await import(address(name))).instance();
    return;
  }
  try {
    const response = await fetch(name in plan.paths ? address(name) : recording(name));
    if (response.ok) arrived.set(name, new Uint8Array(await response.arrayBuffer()));
  } catch {}
}

/** @param {string} view */
function prepare(view) {
  const needs = plan.needs[view] ?? [];
  for (const name of needs) if (!asked.has(name)) asked.set(name, fetchAhead(name));
  return Promise.all(needs.map((name) => asked.get(name)));
}

/** @param {string} view */
async function start(view) {
  // Streaming would need the server to know the type of a .wasm file.
  WebAssembly.instantiateStreaming = async (source, imports) => {
    try {
      const bytes = await (await source).arrayBuffer();
      onCompiling();
      postMessage({ progress: 2 / STEPS });
      return await WebAssembly.instantiate(bytes, imports);
    } catch (error) {
      postMessage({ failed: String(error) }); // Pyodide would only log it, and wait for ever
      throw error;
    }
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(address("pyodide.js")),
    import(address("pyodide.asm.js")),
  ]);
  postMessage({ progress: 1 / STEPS });
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: new URL(".", address("pyodide.asm.wasm")).href,
    stdLibURL: address("library.zip"),
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    checkAPIVersion: false,
  });
  await prepare(view);
  postMessage({ progress: 3 / STEPS });
  pyodide.registerJsModule("viz", {
    /** For graphs/pictures/engine.py. @param {string} source @param {string} engine @param {string} format */
    draw: (source, engine, format) => viz.renderString(source, { engine, format }),
  });
  const connect = pyodide.runPython(`
def connect(bundles, bundle, recording):
    import loader
    loader.install(bundles.to_py(), lambda name: bundle(name).to_bytes())
    from elbo_lab.export import worker
    worker.start(lambda name: recording(name).to_bytes())
    return lambda job, upload: worker.answer(job.name, job.text, upload.to_bytes(), job.fileKey)
connect`);
  return connect(
    plan.bundles,
    (/** @type {string} */ name) => take(name, () => address(name)),
    (/** @type {string} */ name) => take(name, () => recording(name)),
  );
}

/** @param {Job} job */
async function work(job) {
  python ??= start(job.name);
  const [ask, upload] = await Promise.all([python, job.upload?.arrayBuffer(), prepare(job.name)]);
  const answer = ask(job, new Uint8Array(upload ?? []));
  const { status, content, media_type: type, file_name: name } = answer;
  const body = content.toJs();
  content.destroy();
  answer.destroy();
  return { status, body, type, name };
}

addEventListener("message", ({ data }) => {
  if (data.plan) plan = data.plan;
  else {
    turn = turn
      .then(() => work(data))
      .then((answer) => postMessage({ answer }))
      .catch((error) => postMessage({ failed: String(error) }));
  }
});
