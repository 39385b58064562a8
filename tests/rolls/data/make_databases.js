// Writes the LevelDB folders beside this file, with the library that Foundry uses:
//     npm install classic-level && node make_databases.js
// Message n is a d20 that rolled n % 20 + 1.
const fs = require("fs");
const path = require("path");
const { ClassicLevel } = require("classic-level");

const id = (n) => String(n).padStart(4, "0");
const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

function message(n, face = (n % 20) + 1, content = "") {
  const roll = { class: "Roll", terms: [{ class: "Die", faces: 20, results: [{ result: face }] }] };
  return { _id: id(n), timestamp: n, content, rolls: [JSON.stringify(roll)] };
}

async function session(folder, play) {
  const database = new ClassicLevel(folder);
  const messages = database.sublevel("messages", { valueEncoding: "json" });
  await play({
    add: (numbers) => messages.batch(numbers.map((n) => ({ type: "put", key: id(n), value: message(n) }))),
    put: (n, value) => messages.put(id(n), value),
    remove: (numbers) => messages.batch(numbers.map((n) => ({ type: "del", key: id(n) }))),
    compact: () => database.compactRange("!", "~"),
  });
  await database.close();
  for (const name of ["LOCK", "LOG", "LOG.old"]) fs.rmSync(path.join(folder, name), { force: true });
}

async function main() {
  const [played, older, newer] = ["played", "older", "newer"].map((name) => path.join(__dirname, name));
  for (const folder of [played, older, newer]) fs.rmSync(folder, { recursive: true, force: true });

  // Tables on two levels, and a journal with deletions and a change that is longer than a page.
  await session(played, async (chat) => { await chat.add(range(0, 100)); await chat.compact(); });
  await session(played, (chat) => chat.add(range(100, 120)));
  await session(played, async (chat) => {
    await chat.remove(range(0, 20));
    await chat.put(119, message(119, 1, "x".repeat(33000)));
  });

  // One chat, before and after most of it was deleted and compacted away.
  await session(older, async (chat) => { await chat.add(range(0, 65)); await chat.compact(); });
  fs.cpSync(older, newer, { recursive: true });
  await session(newer, async (chat) => { await chat.remove(range(0, 54)); await chat.compact(); });
}

main();
