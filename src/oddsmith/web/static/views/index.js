// Every view. A view has:
//   id, tab, title   where it is, and what it asks
//   kinds            the kinds of work that it shows; a dropped file is loaded as the first
//   form(offers)     its controls
//   question()       the fields to send, from the work alone
// and perhaps:
//   items()          what the answer rests on, if not the chosen item of each kind
//   extras(answer), after(answer)   more to show, above the report and beneath it
//   answered(outcome), remedy(problem)   what to do on a reply, and what to offer beside an error

import { setup } from "../lib/server.js";
import { balance, race } from "./balance.js";
import { anydice, cards, odds } from "./dice.js";
import { fair, live, plan } from "./fairness.js";
import { library } from "./library.js";
import { audit, collect } from "./loot.js";
import { ship, streaks, tune } from "./luck.js";
import { solve } from "./rules.js";

export function views() {
  const rules =
    setup.file?.toLowerCase().endsWith(".py") && setup.rules?.length !== 0 ? [solve] : [];
  return [
    odds,
    anydice,
    cards,
    streaks,
    tune,
    ship,
    collect,
    audit,
    live,
    fair,
    plan,
    balance,
    race,
    ...rules,
    library,
  ];
}
