/** Words for a story's ending. */

/** Such as "Riverbend wins", from each seat's alias and score. */
export function winnerLine(aliases, scores) {
  const winners = aliases.filter((_, seat) => scores[seat] === Math.max(...scores));
  if (winners.length === 1) return `${winners[0]} wins`;
  return winners.length === aliases.length ? "A tie" : `${new Intl.ListFormat("en").format(winners)} tie`;
}
