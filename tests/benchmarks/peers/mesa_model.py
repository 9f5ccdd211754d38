"""Rules M1, F2, F3 and C3 as a Mesa user would write them, for the floor on standard input.

Rivals are found by Mesa's own continuous space, and only each 15 steps. Nobody has a role, walks
home or writes a log. Prints steps a second, and the blows that were tried.
"""

import json
import math
import sys
import time

import mesa
from mesa.space import ContinuousSpace

SQUARE, SIGHT, KEEP, FORGET, REACH = 3.0, 14.0, 22.0, 300, 2.5


class Monster(mesa.Agent):
    def __init__(self, model, facts):
        super().__init__(model)
        self.faction, self.notice, self.range = facts["faction"], facts["notice"], facts["range"]
        self.health, self.speed, self.strength = facts["health"], facts["speed"], facts["strength"]
        self.stride = facts["pace"] / 60
        self.foe = self.seen_at = None
        self.seen_step = self.ready = 0
        model.space.place_agent(self, tuple(facts["at"]))

    def step(self):
        model = self.model
        if self.health <= 0:
            return
        if self.foe is None and self.faction and model.steps % 15 == 1:
            self.look_for_rival()
        if self.foe is None:
            if math.dist(self.pos, model.party.pos) > self.notice or not model.sees(
                self.pos, model.party.pos
            ):
                return
            self.foe = model.party
        foe = self.foe
        distance = math.dist(self.pos, foe.pos) if foe.health > 0 else math.inf
        if in_sight := distance <= KEEP and model.sees(self.pos, foe.pos):
            self.seen_at, self.seen_step = foe.pos, model.steps
        if distance > KEEP or model.steps - self.seen_step >= FORGET:
            self.foe = None
        elif not in_sight or distance > max(REACH, self.range):
            self.walk()
        elif model.steps >= self.ready:
            self.attack(foe)

    def look_for_rival(self):
        near = self.model.space.get_neighbors(self.pos, SIGHT)
        rivals = [each for each in near if each.faction not in (None, self.faction)]
        rivals.sort(key=lambda each: math.dist(each.pos, self.pos))
        self.foe = next((each for each in rivals if self.model.sees(self.pos, each.pos)), None)

    def walk(self):
        (x, y), (to_x, to_y) = self.pos, self.seen_at
        share = min(1, self.stride / (math.dist(self.pos, self.seen_at) or 1))
        new_x, new_y = x + (to_x - x) * share, y + (to_y - y) * share
        for step in ((new_x, new_y), (new_x, y), (x, new_y)):
            if self.model.is_open(*step):
                self.model.space.move_agent(self, step)
                return

    def attack(self, foe):
        self.ready, roll = self.model.steps + 60, self.random.randint
        self.model.blows += 1
        if 2 + roll(0, self.speed) >= roll(0, foe.speed):
            foe.health -= roll(1, max(1, self.strength))
            if foe.health <= 0:
                self.model.space.remove_agent(foe)
                foe.remove()


class Party:
    health, speed = 10**9, 10

    def __init__(self, at):
        self.pos = tuple(at)


class Floor(mesa.Model):
    def __init__(self, facts):
        super().__init__(seed=1)
        self.rows, self.party, self.blows = facts["open"], Party(facts["party"]), 0
        self.space = ContinuousSpace(len(self.rows[0]) * SQUARE, len(self.rows) * SQUARE, False)
        for monster in facts["monsters"]:
            Monster(self, monster)

    def is_open(self, x, y):
        return self.rows[int(y / SQUARE)][int(x / SQUARE)]

    def sees(self, a, b):
        count = int(math.dist(a, b) / 1.5) + 1
        across, down = (b[0] - a[0]) / count, (b[1] - a[1]) / count
        return all(self.is_open(a[0] + across * n, a[1] + down * n) for n in range(1, count))

    def step(self):
        self.agents.do("step")


model, steps = Floor(json.load(sys.stdin)), int(sys.argv[1])
start = time.perf_counter()
for _ in range(steps):
    model.step()
print(json.dumps([steps / (time.perf_counter() - start), model.blows]))
