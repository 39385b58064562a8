// The examples of each kind. A view opens on the first, unless its kind starts blank.

import { setup } from "../lib/server.js";
import { abilitiesOf } from "./casts.js";
import { fromSpec } from "./specs.js";

const ranged = (from, to) => ({ ranged: true, from, to });

const ATTACK = `\\ Double dice on a natural 20 \\
ARMOUR: 15
BONUS: 5

function: attack ROLL:n {
  if ROLL = 20 { result: 2d8 + 3 }
  if ROLL + BONUS >= ARMOUR {
    result: d8 + 3
  }
  result: 0
}

output [attack d20] named "plain"
output [attack 1@2d20] named "advantage"`;

const CHEST = `Item,Weight
Wooden shield,30
Iron dagger,30
Leather cap,20
Silver bow,10
Chain mail,7
Dragon crown,3`;

const TWO_DICE = "face,red,blue\n1,52,31\n2,47,55\n3,55,48\n4,44,51\n5,53,42\n6,49,73";

/** Four players' draws at even odds, as 1 for a hit. */
const DRAWS = {
  Ada: "1001011100101000110110100",
  Ben: "0110100011101010010011011",
  Cy: "1100010110010111001010010",
  Di: "0010111010001101100101101",
};

function gameLog() {
  const rows = Object.entries(DRAWS).flatMap(([player, draws]) =>
    [...draws].map((hit, at) => [player, at + 1, hit === "1" ? "hit" : "miss"]),
  );
  return ["player,attempt,result", ...rows].join("\n");
}

export const examples = () => ({
  rolls: [
    { name: "Two ways to roll a hero", rolls: "4d6kh3\n3d6" },
    { name: "Advantage", rolls: "2d20kh1\nd20\n2d20kl1", chart: "at_least" },
    {
      name: "Damage against armour",
      rolls: "AC = 15\nr = d20\nif r = 20 then 4d6+3\nelse if r+5 >= AC then 2d6+3\nelse 0",
    },
    {
      name: "Hitting every armour",
      rolls: "d20+5 >= AC\n2d20kh1+5 >= AC",
      parameters: { AC: ranged("10", "25") },
    },
    {
      name: "A dice pool's grid",
      rolls: "Nd10cs>=T >= 3",
      parameters: { N: ranged("3", "10"), T: ranged("6", "9") },
    },
    {
      name: "Miss, partial or hit",
      rolls:
        'STAT = 1\nr = 2d6+STAT\nif r <= 6 then "miss"\nelse if r <= 9 then "partial"\nelse "hit"',
    },
    { name: "Greatsword or greataxe", rolls: "2d6\nd12\n2d6ro<=2" },
    { name: "Exploding dice", rolls: "{d8!, d6!}kh1", chart: "at_least" },
    { name: "A Risk attack", rolls: "wins(3d6, 2d6)" },
    { name: "Matching dice", rolls: "largest_set(5d6)" },
  ],
  program: [
    { name: "An attack", program: ATTACK },
    {
      name: "Ability scores",
      program: 'output [highest 3 of 4d6] named "4d6, drop lowest"\noutput 3d6',
    },
  ],
  hand: [
    {
      name: "A hand to keep",
      deck: "60",
      draw: "7",
      kinds: [["lands", "24"]],
      want: ["2<=lands<=5"],
    },
    {
      name: "An ace and a king",
      deck: "52",
      draw: "5",
      kinds: [
        ["aces", "4"],
        ["kings", "4"],
      ],
    },
  ],
  randomizer: [
    { name: "Even odds", ...fromSpec("dice:50%") },
    { name: "A deck of 20", ...fromSpec("deck:hits=10,misses=10,top=1") },
    { name: "Six misses at most", ...fromSpec("capped:50%,longest=6") },
    { name: "A gacha banner", ...fromSpec("pity:0.6%,soft=74,step=6%,hard=90") },
    { name: "Seven falling blocks", ...fromSpec("bag:I,O,T,S,Z,J,L") },
  ],
  loot: [{ name: "A treasure chest", sheet: CHEST }],
  log: [{ name: "Four players at even odds", sheet: gameLog() }],
  tally: [{ name: "Thirty rolls of a d6", rolls: [..."352641631254463215526613342616"] }],
  record: [{ name: "A red die and a blue", sheet: TWO_DICE }],
  cast: [
    { name: "Five villains", cast: abilitiesOf(setup.cast) },
    { name: "Rivals who interfere", cast: abilitiesOf(setup.rivals) },
  ],
  board: [
    {
      name: "Ladders and pits",
      track: "30",
      board: [
        ["4", "forward 5"],
        ["11", "miss a turn"],
        ["14", "go to 24"],
        ["19", "roll again"],
        ["27", "back 9"],
      ],
    },
  ],
  tuning: [{ name: "Even odds, five misses at most", rate: "50%", longest: "5" }],
  plan: [{ name: "A d20 that favours 20", die: "d20", bias: [["20", "2"]] }],
});
