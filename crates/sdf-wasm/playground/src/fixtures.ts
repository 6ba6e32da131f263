/** The project's own meshes and samples, which the page is served with. */

const PREFIX = "../../../../fixtures/";
const URLS = import.meta.glob<string>("../../../../fixtures/meshes/*.glb", {
  query: "?url",
  import: "default",
  eager: true,
});
const TEXTS = import.meta.glob<string>("../../../../fixtures/samples/*.json", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The text of each sample, by its name. */
export const SAMPLES = new Map(
  Object.entries(TEXTS).map(([path, text]) => [
    path.slice(`${PREFIX}samples/`.length, -".json".length),
    text,
  ]),
);

export async function fetchMesh(file: string): Promise<ArrayBuffer> {
  const response = await fetch(URLS[`${PREFIX}meshes/${file}`]);
  if (!response.ok) throw new Error(`${file} could not be fetched: ${response.statusText}`);
  return response.arrayBuffer();
}
