// Prints the seconds that rot-js takes for each of so many floors, with their rooms and doors.
const ROT = require("rot-js");
const [side, floors] = process.argv.slice(2).map(Number);
const seconds = [];
for (let seed = 1; seed <= floors; seed++) {
  ROT.RNG.setSeed(seed);
  const start = performance.now();
  const digger = new ROT.Map.Digger(side, side);
  const squares = new Uint8Array(side * side);
  digger.create((x, y, wall) => { squares[y * side + x] = wall; });
  digger.getRooms().forEach((room) => room.getDoors(() => {}));
  seconds.push((performance.now() - start) / 1000);
}
console.log(JSON.stringify(seconds));
