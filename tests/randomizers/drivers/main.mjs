// Prints the transcript that engines.py describes, for each export in cases.json.
import { readFileSync } from "node:fs";

const say = (text) => process.stdout.write(text);

function draws(luck, kind, codes, count) {
  const said = [];
  for (let at = 0; at < count; at++) {
    const setting = kind === "rate" ? (((at * 7) % 24000) - 2000) / 20000 : ((at * 7) % 120) - 10;
    const inputs = codes.map((values) => values[(at * 11) % values.length]);
    if (kind === "bag" || kind === "given_items") said.push(luck.drawIndex(...inputs));
    else if (kind === "given") said.push(+luck.draw(...inputs));
    else if (kind === "featured") said.push(at % 2 ? +luck.draw() : luck.deal());
    else if (kind === "target" && at % 5 === 0) said.push(luck.deal());
    else if (kind !== "plain" && at % 3 === 0) said.push(+luck.drawAt(setting));
    else said.push(+luck.draw());
  }
  say(`${[...said, ...luck.save()].join(" ")} \n`);
}

for (const { name, namespaced, kind, codes, saves } of JSON.parse(readFileSync("cases.json"))) {
  const module = await import(`./${name}.js`);
  const Luck = namespaced ? globalThis.Game.Math[name] : module[name];
  say(`${+Luck.selfTest()}\n`);
  let luck = new Luck(-5, 76561197960287936n, "cr\u00edt \u{1f3b2}");
  draws(luck, kind, codes, 10000);
  for (const words of saves) {
    try {
      luck = Luck.load(words);
      say("1 ");
    } catch (error) {
      say(error.message.startsWith("This save") ? "0 " : error.stack);
    }
  }
  draws(luck, kind, codes, 50);
  for (let at = 0; kind === "bag" && at < 40; at++) say(`<${luck.draw()}>`);
  say("\n");
}
