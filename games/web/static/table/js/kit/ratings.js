// Why a ranked game counts for less than usual.

export const HANDED_OVER = "A new account gave this game up, so it earns no rank and no coins.";

export const UNRATED = {
  repeat: "you have met these opponents too often lately",
  ceiling: "you are above the rating to which CPUs can carry you",
};

/** What a ranked game will do for the player who is about to join it. */
export function whatIsAtStake({ rated, seats }) {
  const hasCpu = seats.some((seat) => seat.cpu);
  if (!rated) return `This game is unrated: ${UNRATED[hasCpu ? "ceiling" : "repeat"]}.`;
  return hasCpu
    ? "This game is rated. With a CPU at the table, it earns no rank and no coins."
    : "This game is rated.";
}
