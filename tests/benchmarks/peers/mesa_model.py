"""Plays chases, feuds and blows as a Mesa user would write them, on the floor on standard input.

Rivals are found by Mesa's own continuous space, and only each 15 steps. Nobody has a role, walks
home or writes a log. Prints steps a second, and the blows that were tried.
"""

import json
import math
import sys
import time

import mesa
from mesa.space import ContinuousSpace

SQUARE = 3.0
SIGHT = 14.0
KEEP = 22.0
FORGET = 300
REACH = 2.5


class Monster(mesa.Agent):
    def __init__(self, model, facts):
        super().__init__(model)
        self.faction = facts["faction"]
        self.notice = facts["notice"]
        self.range = facts["range"]
        self.health = facts["health"]
        self.speed = facts["speed"]
        self.strength = facts["strength"]
        self.stride = facts["pace"] / 60
        self.foe = None
        self.seen_at = None
        self.seen_step = 0
        self.ready = 0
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
            self.seen_at = foe.pos
            self.seen_step = model.steps
        if distance > KEEP or model.steps - self.seen_step >= FORGET:
            self.foe = None
        elif not in_sight or distance > max(REACH, self.range):
            self.walk()
        elif model.steps >= self.ready:
            self.attack(foe)

    def look_for_rival(self):
        near = self.model.space.get_neighbors(self.pos, SIGHT)
        rivals = [other for other in near if other.faction not in (None, self.faction)]
        rivals.sort(key=lambda rival: math.dist(rival.pos, self.pos))
        self.foe = next((rival for rival in rivals if self.model.sees(self.pos, rival.pos)), None)

    def walk(self):
        x, y = self.pos
        to_x, to_y = self.seen_at
        share = min(1, self.stride / (math.dist(self.pos, self.seen_at) or 1))
        new_x = x + (to_x - x) * share
        new_y = y + (to_y - y) * share
        for step in ((new_x, new_y), (new_x, y), (x, new_y)):
            if self.model.is_open(*step):
                self.model.space.move_agent(self, step)
                return

    def attack(self, foe):
        roll = self.random.randint
        self.ready = self.model.steps + 60
        self.model.blows += 1
        if 2 + roll(0, self.speed) >= roll(0, foe.speed):
            foe.health -= roll(1, max(1, self.strength))
            if foe.health <= 0:
                self.model.space.remove_agent(foe)
                foe.remove()


class Party:
    health = 10**9
    speed = 10

    def __init__(self, at):
        self.pos = tuple(at)


class Floor(mesa.Model):
    def __init__(self, facts):
        super().__init__(seed=1)
        self.rows = facts["open"]
        self.party = Party(facts["party"])
        self.blows = 0
        self.space = ContinuousSpace(len(self.rows[0]) * SQUARE, len(self.rows) * SQUARE, False)
        for monster in facts["monsters"]:
            Monster(self, monster)

    def is_open(self, x, y):
        return self.rows[int(y / SQUARE)][int(x / SQUARE)]

    def sees(self, a, b):
        count = int(math.dist(a, b) / 1.5) + 1
        across = (b[0] - a[0]) / count
        down = (b[1] - a[1]) / count
        return all(self.is_open(a[0] + across * n, a[1] + down * n) for n in range(1, count))

    def step(self):
        self.agents.do("step")


model = Floor(json.load(sys.stdin))
steps = int(sys.argv[1])
start = time.perf_counter()
for _ in range(steps):
    model.step()
print(json.dumps([steps / (time.perf_counter() - start), model.blows]))
