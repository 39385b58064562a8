// Asking the server. Aborting a request stops its work.

/** What the controls offer, and what the served file holds. It is filled in at the start. */
export const setup = {};

export class Refusal extends Error {
  constructor({ error, ...details }) {
    super(error);
    Object.assign(this, details);
  }
}

export async function ask(question, fields = {}, signal = null) {
  return post(question, "application/json", JSON.stringify(fields), signal);
}

/** Has the server keep a file, and gives the name and key by which a question can use it. */
export async function upload(file, name = file.name) {
  if (file.size > setup.upload_bytes) throw new Refusal({ error: setup.too_large });
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal({
      error: `${name} could not be read. To test a folder, use Choose a folder.`,
    });
  });
  return [name, (await post("files", "application/octet-stream", bytes)).key];
}

export async function fetched(path) {
  const reply = await fetch(`/api/${path}`).catch(() => Promise.reject(gone()));
  if (!reply.ok) throw new Refusal(await reply.json());
  return reply;
}

async function post(path, type, body, signal = null) {
  const request = { method: "POST", headers: { "Content-Type": type }, body, signal };
  const answer = await fetch(`/api/${path}`, request)
    .then((reply) => reply.json())
    .catch(() => null);
  signal?.throwIfAborted();
  if (!answer) throw gone();
  if (answer.error) throw new Refusal(answer);
  return answer;
}

const gone = () =>
  new Refusal({ error: "Oddsmith has stopped. Start it again with: oddsmith serve", isGone: true });
