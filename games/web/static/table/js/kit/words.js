// How the API's values are put into English.

export const RULESETS = { classic: "Classic", rivals: "Rivals" };

export const plural = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;

export const coins = (count) => plural(count, "calicoin");

export const signed = (number) => number.toLocaleString("en", { signDisplay: "exceptZero" });

/** `single_elimination` becomes "Single elimination". */
export const sentence = (code) => code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
export const ordinal = (n) =>
  n + ENDINGS[new Intl.PluralRules("en", { type: "ordinal" }).select(n)];

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export const timeOfDay = (time) => new Date(time).toLocaleTimeString();

export const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

const UNITS = { week: 604_800, day: 86_400, hour: 3600, minute: 60, second: 1 };

/** In the largest unit that says it exactly: "90 seconds", "2 days". */
export function duration(seconds) {
  const unit = Object.keys(UNITS).find((name) => seconds && seconds % UNITS[name] === 0);
  return unit ? plural(seconds / UNITS[unit], unit) : plural(seconds, "second");
}

/** Short enough for a clock's face, and never more than is left. */
export function timeLeft(seconds) {
  if (seconds < UNITS.hour) return minutes(seconds);
  const [unit, sign] = seconds < 2 * UNITS.day ? [UNITS.hour, "h"] : [UNITS.day, "d"];
  return `${Math.floor(seconds / unit)} ${sign}`;
}

export const isCorrespondence = (view) => view.turn_seconds >= UNITS.hour;

/** The operator's notice, such as "Back at noon", need not say what is going on. */
export const explained = ({ code, detail }) =>
  code === "maintenance" ? `Play is paused. ${detail}` : detail;

export const gameTitle = (view) =>
  `${RULESETS[view.ruleset]} · ${isCorrespondence(view) ? "correspondence" : view.mode}`;

/** Only a lesson has no clock. */
export const isLesson = (view) => view.from_position && view.turn_seconds === null;

export function seatName(view, number) {
  const { player, cpu } = view.seats[number];
  if (player) return player.name;
  if (!cpu) return view.mode === "ranked" ? "An opponent" : "Open seat";
  if (isLesson(view)) return "Marlène";
  const several = view.seats.filter((seat) => seat.cpu === cpu).length > 1;
  const nth = view.seats.slice(0, number + 1).filter((seat) => seat.cpu === cpu).length;
  return `${sentence(cpu)} CPU${several ? ` ${nth}` : ""}`;
}

export const youOrName = (view, number) => (number === view.you ? "You" : seatName(view, number));

export const opponentsOf = (view) =>
  listed([...view.seats.keys()].filter((n) => n !== view.you).map((n) => seatName(view, n)));
