/** Words for a story's ending. */

/** Such as "Riverbend wins", from each seat's alias and score. */
export function winnerLine(aliases, scores) {
  const winners = aliases.filter((_, seat) => scores[seat] === Math.max(...scores));
  if (winners.length === 1) return `${winners[0]} wins`;
  return winners.length === aliases.length ? "A tie" : `${new Intl.ListFormat("en").format(winners)} tie`;
}

const HOST_STOPPED = "The host stopped the game";
const STOPS = new Map([
  ["interrupted", HOST_STOPPED],
  ["terminated", HOST_STOPPED],
  ["abandoned", "The game was left for another"],
  ["cost limit", "The game reached its limit of cost"],
  ["fault", "A fault stopped the game"],
  ["deadline", "The game ran out of time"],
  ["forfeit", "Nobody came to play"],
]);

/** Why a game was ended from outside its rules. Its cause, where it has one, says more than its ending. */
export const whyStopped = ({ ending, cause }) => STOPS.get(cause || ending) ?? `Stopped early: ${cause || ending}`;
