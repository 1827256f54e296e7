/** Loads Python from the files beside this one, and passes each request on to book/page.py. */
const fileNamed = (name: string) => new URL(name, location.href).href;

async function download(name: string): Promise<ArrayBuffer> {
  const response = await fetch(fileNamed(name));
  if (!response.ok) throw new Error(`${name} is missing`);
  return response.arrayBuffer();
}

async function loadPython(): Promise<(request: string) => string> {
  const [python, ...archives] = await Promise.all([
    import(fileNamed("pyodide.mjs")).then(({ loadPyodide }) => loadPyodide()),
    download("numpy.zip"),
    download("course.zip"),
  ]);
  for (const archive of archives) python.unpackArchive(archive, "zip");
  return python.pyimport("page").answer;
}

loadPython().then(
  (answer) => {
    self.onmessage = ({ data }) => postMessage(answer(data));
    postMessage("ready");
  },
  (error) => reportError(error),
);
