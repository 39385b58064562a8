// Balance: a cast's abilities rated alone, and raced on a board.

import { button, h } from "../lib/dom.js";
import { repaint } from "../lib/screen.js";
import { action } from "../answer/pane.js";
import { track } from "../answer/track.js";
import { boardSection } from "../controls/board.js";
import { castSection, members, nameAt } from "../controls/cast.js";
import {
  box,
  fold,
  group,
  menu,
  numberBox,
  percentiles,
  row,
  sampling,
  segments,
  tick,
  vary,
} from "../controls/fields.js";
import { PLAYS, seatFor, seats } from "../controls/seats.js";
import { say } from "../frame/toast.js";
import { castFields, parameterNames } from "../work/casts.js";
import { current, edit, fieldsOf, part } from "../work/items.js";

const BAND = 5; // points of chance, each side of even

let fitting = null; // the id of the cast that is being fitted

const game = () => ({ ...castFields(current("cast")), ...fieldsOf(current("board")) });
const dialsIn = (offers) => Object.keys(offers.dials ?? {});

function drawnBoard({ offers }) {
  return offers.track.spaces.length > 0 && track(offers.track, innerWidth < 600 ? 11 : 21);
}

export const balance = {
  id: "balance",
  tab: "Balance",
  title: "Which ability is too strong?",
  kinds: ["cast", "board", "rating"],
  question() {
    const cast = current("cast");
    const rating = fieldsOf(current("rating"));
    return {
      ...game(),
      ...rating,
      target: rating.sweep.length ? rating.target : "",
      show: cast.show,
      partner: nameAt(cast, cast.partner),
    };
  },
  form(offers) {
    const [cast, own] = [part(current("cast")), part(current("rating"))];
    return [
      segments(cast.at("show"), "Compare", [
        ["alone", "Each alone"],
        ["pairs", "All pairs"],
        ["partner", "Partners"],
      ]),
      cast.value.show === "partner" && menu(cast.at("partner"), members(cast.value, offers)),
      castSection(offers),
      boardSection(offers),
      h(
        "div.folds",
        fold(
          "More options",
          vary(own, dialsIn(offers)),
          own.value.sweep.length > 0 &&
            box(own.at("target"), { placeholder: "e.g. 4.5, +1 or an ability" }),
          row(numberBox(own.at("rivals")), numberBox(own.at("big"))),
          percentiles(own),
          tick(own.at("explain")),
          tick(own.at("exact")),
        ),
      ),
    ];
  },
  after: drawnBoard,
};

function usualBand({ mode, teams }) {
  const even = Math.round(100 / (mode === "seats" ? Math.max(2, teams.length) : 2));
  return `${even - BAND}%..${even + BAND}%`;
}

export const race = {
  id: "race",
  tab: "Balance",
  title: "Who wins the race?",
  kinds: ["cast", "board", "racing"],
  question() {
    const cast = current("cast");
    const racing = fieldsOf(current("racing"));
    const isFit = fitting === cast.id;
    const isSeated = cast.mode === "seats";
    const detail =
      isSeated && !isFit && !racing.sweep.length ? {} : { explain: false, percentile: [] };
    const teams = cast.teams.map(({ members }) => members.map((key) => nameAt(cast, key)));
    return {
      ...game(),
      ...racing,
      ...detail,
      target: isFit ? racing.target || usualBand(cast) : "",
      teams: isSeated ? (teams.length ? teams : [[]]) : [],
      play: isSeated ? cast.teams.map(({ play }) => play) : [cast.play],
    };
  },
  form(offers) {
    const [cast, own] = [part(current("cast")), part(current("racing"))];
    const { id, mode, teams } = cast.value;
    const abilities = members(cast.value, offers);
    const seated = () =>
      teams.length ? teams : [0, 1].map((at) => seatFor(abilities[at % abilities.length]));
    const modes = {
      ...cast.at("mode"),
      set: (mode, label) => edit(cast.value, { mode, teams: seated() }, label),
    };
    const isOneRace = mode === "seats" && fitting !== id && !own.value.sweep.length;
    return [
      segments(modes, "Race", [
        ["pairs", "Everyone, in pairs"],
        ["seats", "Up to six at once"],
      ]),
      mode === "seats"
        ? seats(cast.at("teams"), abilities)
        : menu(cast.at("play"), PLAYS, { label: "Everyone plays" }),
      h(
        "div.row.level",
        box(own.at("target"), { placeholder: usualBand(cast.value) }),
        button(
          fitting === id ? "Stop fitting" : "Fit the cast",
          () => repaint((fitting = fitting === id ? null : id)),
          fitting !== id && "primary",
        ),
      ),
      castSection(offers),
      boardSection(offers),
      h(
        "div.folds",
        fold(
          "More options",
          vary(
            own,
            dialsIn(offers),
            "A fit tries these, or else two steps each way from every number.",
          ),
          sampling(own),
          isOneRace && group(percentiles(own), tick(own.at("explain"))),
        ),
      ),
    ];
  },
  extras: (answer) => [fits(answer), drawnBoard(answer)],
};

function fits({ fits, offers }) {
  const offer = (changes, at) => {
    const words = changes.map(([name, value]) => `${name} = ${value}`).join(", ");
    const apply = () => {
      applyChanges(changes, offers.names);
      fitting = null;
      say(`Changed ${words}.`, { undoable: true });
    };
    return action(`Apply ${words}`, apply, at === 0 && "primary");
  };
  return fits.length > 0 && h("div.buttons", fits.map(offer));
}

/** `names` are the abilities as the server spells them, in the cast's order. */
function applyChanges(changes, names) {
  const item = current("cast");
  const label = "fitting the cast";
  if (item.served)
    return edit(item, { settings: { ...item.settings, ...Object.fromEntries(changes) } }, label);
  const changed = (ability, at) => {
    const own = changes.flatMap(([dial, value]) => {
      const key = dial.split(".").at(-1);
      return dial === `${names[at]}.${key}` ||
        (dial === key && parameterNames(ability).includes(key))
        ? [[key, value]]
        : [];
    });
    return { ...ability, parameters: { ...ability.parameters, ...Object.fromEntries(own) } };
  };
  edit(item, { cast: item.cast.map(changed) }, label);
}
