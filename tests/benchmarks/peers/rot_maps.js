// Prints the seconds that rot-js takes for each of so many floors, by Digger or by Cellular.
const ROT = require("rot-js");
const [method, side, floors] = [process.argv[2], ...process.argv.slice(3).map(Number)];

function digger(squares) {
  const map = new ROT.Map.Digger(side, side);
  map.create((x, y, wall) => { squares[y * side + x] = wall; });
  map.getRooms().forEach((room) => room.getDoors(() => {}));
}

function cellular(squares) {
  const map = new ROT.Map.Cellular(side, side);
  map.randomize(0.5);
  for (let round = 0; round < 4; round++) map.create();
  map.connect((x, y, wall) => { squares[y * side + x] = wall; }, 0);
}

const seconds = [];
for (let seed = 1; seed <= floors; seed++) {
  ROT.RNG.setSeed(seed);
  const start = performance.now();
  ({ digger, cellular })[method](new Uint8Array(side * side));
  seconds.push((performance.now() - start) / 1000);
}
console.log(JSON.stringify(seconds));
