// @ts-check
// Starts Python, and hands it the page's requests. host.js is the other end.

/** @typedef {{id: string, name: string, text: string, upload?: Blob, fileKey: string}} Job */
/** @typedef {object} Plan What site.py says of this export.
 * @property {Record<string, string>} paths
 * @property {string[]} always What to fetch while Python starts.
 * @property {Record<string, string[]>} needs What to fetch next, for each view. */

const RETRY = 1000; // milliseconds
const STEPS = 4;

/** @type {Plan} */ let plan;
/** @type {Map<string, Uint8Array>} */ const arrived = new Map();
/** @type {Map<string, Promise<unknown>>} */ const asked = new Map();
/** @type {any} */ let viz;
/** @type {Promise<(job: Job, upload: Uint8Array) => any> | undefined} */ let python;
let onCompiled = () => {};
/** Each download has the line while Python works on the one before. This is the second. */
const basics = new Promise((done) => {
  onCompiled = () => done(null);
}).then(() => fetchAll(plan.always));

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
  asked.set(name, Promise.resolve());
  return file;
}

/** @param {string} name */
const recording = (name) => new URL(`../recordings/${name}.bin`, import.meta.url).href;

/** Should this fail, `take` tries again. Graphviz has to be ready beforehand. @param {string} name */
async function fetchAhead(name) {
  postMessage({ loading: true });
  if (name === "viz.js") {
    viz = await (await import(address(name))).instance();
    return;
  }
  try {
    const response = await fetch(name in plan.paths ? address(name) : recording(name));
    if (response.ok) arrived.set(name, new Uint8Array(await response.arrayBuffer()));
  } catch {}
}

/** @param {string[]} names */
function fetchAll(names) {
  for (const name of names) if (!asked.has(name)) asked.set(name, fetchAhead(name));
  return Promise.all(names.map((name) => asked.get(name)));
}

async function start() {
  const stream = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    try {
      const response = await source;
      // A browser keeps what it compiles from a stream, but not every server knows this type.
      const known = response.headers.get("Content-Type") === "application/wasm";
      const made = await (known
        ? stream(response, imports)
        : WebAssembly.instantiate(await response.arrayBuffer(), imports));
      onCompiled();
      postMessage({ progress: 2 / STEPS });
      return made;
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
    env: { PYDANTIC_DISABLE_PLUGINS: "1" },
  });
  await basics;
  postMessage({ progress: 3 / STEPS });
  pyodide.registerJsModule("viz", {
    /** For graphs/pictures/engine.py. @param {string} source @param {string} engine @param {string} format */
    draw: (source, engine, format) => viz.renderString(source, { engine, format }),
  });
  const connect = pyodide.runPython(`
def connect(bundle, recording):
    import loader
    loader.install(lambda name: bundle(name).to_bytes())
    from elbo_lab.export import worker
    worker.start(lambda name: recording(name).to_bytes())
    return lambda job, upload: worker.answer(job.name, job.text, upload.to_bytes(), job.fileKey)
connect`);
  return connect(
    (/** @type {string} */ name) => take(name, () => address(name)),
    (/** @type {string} */ name) => take(name, () => recording(name)),
  );
}

/** A job waits only for what its own view needs. @param {Job} job */
async function work(job) {
  const fetched = basics.then(() => fetchAll(plan.needs[job.name] ?? []));
  python ??= start();
  const [ask, upload] = await Promise.all([python, job.upload?.arrayBuffer(), fetched]);
  const answer = ask(job, new Uint8Array(upload ?? []));
  const { status, content, media_type: type, file_name: name } = answer;
  const body = content.toJs();
  content.destroy();
  answer.destroy();
  return { id: job.id, status, body, type, name };
}

addEventListener("message", ({ data }) => {
  if (data.plan) plan = data.plan;
  else {
    work(data)
      .then((answer) => postMessage({ answer }))
      .catch((error) => postMessage({ failed: String(error) }));
  }
});

// Pyodide does not always await its own downloads.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  postMessage({ failed: String(event.reason) });
});
