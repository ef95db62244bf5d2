/** Who played a seat, in a game that others played on. */

/** In the order in which they played. */
export function namesOf({ recording }, seat) {
  const names = [...recording.earlier, recording].map(({ players }) => players[seat].name);
  return names.filter((name, index) => name !== names[index - 1]);
}

/** @returns {import("viewer/types.js").Moment[]} */
export const takeovers = (timeline, seats) =>
  timeline.recording.earlier.flatMap(({ lastTurn, players }) =>
    timeline.playersIn(lastTurn + 1).flatMap(({ name }, seat) => {
      if (name === players[seat].name) return [];
      const text = `${name} takes over ${seats[seat].alias} from ${players[seat].name}`;
      return { tick: timeline.startOf(lastTurn + 1), text, colour: seats[seat].colour };
    }),
  );
