import math
from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import Scalars, compiled, scalars
from khepera_rl.compiled.random import Random
from khepera_rl.interfaces import RUNNING, TERMINATED, TaskSpec
from khepera_rl.learners import layers
from khepera_rl.learners.replay.adam import Adam
from khepera_rl.learners.replay.backprop import Backprop
from khepera_rl.learners.replay.memory import Memory
from khepera_rl.learners.replay.network import Lstm, Tape
from khepera_rl.learners.replay.policy import ReplayPolicy, Standardiser

P = dict(cells=32., units=32., rate=.003, lam=.8, gap=.5, polyak=.01, ratio=16., minupd=1., batch=64., warm=20.,
  term=.05, vscale=4., target=1., epshi=.3, epslo=.3, rep=.5, odd=4., oddp=.2, gam=4., gmax=.1, lmin=30., tau=2., wi=1., wo=1., actonline=0., wd=0.,wr=1.,mineps=2.,cut=0.,rho=1.,x1=0.,x2=0.,x3=0.)

@compiled
class ReplayLearner(NamedTuple):
    policy: ReplayPolicy
    live: ReplayPolicy
    memory: Memory
    adam: Adam
    back: Backprop
    tape: Tape
    tape2: Tape
    slopes: np.ndarray
    random: Random
    s: Scalars
    p: Scalars

    @staticmethod
    def create(kw, spec, seed):
        p = scalars(**(P | {k: float(v) for k, v in kw.items()}))
        C, U = int(p.cells), int(p.units)
        net, tgt = (Lstm.create(spec.inputs, spec.actions, C, U) for _ in range(2))
        g = np.random.default_rng(seed)
        X = spec.inputs + spec.actions
        net.gates[:C] = g.uniform(-1, 1, (C, 4*C)) * p.wr / math.sqrt(C)
        net.gates[C:-1] = g.uniform(-1, 1, (X, 4*C)) * p.wi / math.sqrt(X)
        net.head[:] = g.uniform(-1, 1, net.head.shape) * math.sqrt(3/(X+C))
        net.output[:] = g.uniform(-1, 1, net.output.shape) * p.wo / math.sqrt(U)
        st = Standardiser.create(spec.inputs)
        mem = Memory.create(spec.inputs, 64, spec.step_limit)
        return ReplayLearner(ReplayPolicy(tgt, st, Lstm.tape(net, 1)), ReplayPolicy(net, st, Lstm.tape(net, 1)), mem,
            Adam.create(net), Backprop.create(net), Lstm.tape(net, mem.longest+1), Lstm.tape(net, mem.longest+1),
            np.zeros(mem.longest+1, np.float32), Random.create(),
            scalars(L=0., rmax=0., best=-1e300, credit=0., eps=0., sticky=False, left=0, action=0, odd=0., unit=1., limit=float(spec.step_limit)), p)

    def begin(self, seed, observation):
        s, p = self.s, self.p
        self.random.seed(seed)
        self.memory.begin(observation)
        self.policy.begin(seed, observation)
        self.live.begin(seed, observation)
        s.eps = 1.0 if self.memory.ring.count < p.warm else self.random.log_uniform(p.epslo / max(s.L, p.lmin), p.epshi)
        s.sticky = self.random.uniform() < p.rep
        s.left, s.odd = 0, 0.

    def act(self):
        s, p, r = self.s, self.p, self.random
        A = self.tape.values.shape[1]
        if s.odd > p.odd:
            s.left = 0
            if r.uniform() < p.oddp:
                return r.below(A)
        if s.left > 0:
            s.left -= 1
            return s.action
        if r.uniform() < s.eps:
            s.action = r.below(A)
            if s.sticky:
                s.left = int(min((1 - r.uniform()) ** (-1/p.rho), s.limit)) - 1
            return s.action
        return self.live.act() if p.actonline else self.policy.act()

    def observe(self, action, reward, observation, ending):
        s, p, m = self.s, self.p, self.memory
        m.append(action, reward, observation)
        if ending == RUNNING:
            s.odd = (self.live if p.actonline else self.policy).advance(action, observation)
            return
        e = m.episode(m.close(ending == TERMINATED))
        self.policy.standardiser.include(m.observations, e.first, e.steps + 1)
        net = self.live.network
        if m.ring.count <= p.warm:
            s.L = max(s.L, e.steps)
        elif ending == TERMINATED:
            s.L = max(s.L, min(e.steps, s.L * 1.05))
        L = max(s.L, p.lmin)
        gamma = 1 - min(p.gam / L, p.gmax)
        G = 0.
        for t in range(e.steps - 1, -1, -1):
            G = m.rewards[e.first + t] + gamma * G
            s.rmax = max(s.rmax, abs(m.rewards[e.first + t]))
        s.best = max(s.best, G)
        if m.ring.count < p.warm:
            return
        if m.ring.count == p.warm:
            C = net.gates.shape[1] // 4
            for c in range(C):
                b = math.log(p.tau * L) * c / (C - 1)
                net.gates[-1, C + c] = -b
                net.gates[-1, 2 * C + c] = b
            self.policy.network.blend(0., net, 1.)
        size = max(s.rmax, abs(s.best))
        s.unit = p.vscale / size if size > 0 else 1.0
        s.credit += max(p.ratio * e.steps, p.minupd * p.batch)
        while s.credit > 0:
            self.back.begin(net)
            n = k = 0
            while n < p.batch or k < p.mineps:
                n += self._replay(m.episode(m.draw(self.random)), gamma)
                k += 1
            s.credit -= n
            self.adam.descend(net, self.back.gradient, 1 / n, p.rate)
            if p.wd: net.blend(1 - p.wd * p.rate, net, 0.)
            self.policy.network.blend(1 - p.polyak, net, p.polyak)

    def _replay(self, e, gamma):
        s, p, m, net, tape, tape2 = self.s, self.p, self.memory, self.live.network, self.tape, self.tape2
        n, A = e.steps, tape.values.shape[1]
        rows = n if e.terminated else n + 1
        for t in range(rows):
            prev = m.actions[e.first + t - 1] if t else -1
            self.policy.standardiser.write(m.observations[e.first + t], prev, tape, t)
            if p.target: self.policy.standardiser.write(m.observations[e.first + t], prev, tape2, t)
        net.run(tape, rows)
        if p.target: self.policy.network.run(tape2, rows)
        q = tape2.values if p.target else tape.values
        G = V = 0. if e.terminated else q[n, layers.best(tape.values, n * A, A)]
        worst = 0.
        for t in range(n - 1, -1, -1):
            a = m.actions[e.first + t]
            G = m.rewards[e.first + t] * s.unit + gamma * (V + p.lam * (G - V))
            b = layers.best(tape.values, t * A, A)
            V = q[t, b]
            err = tape.values[t, a] - (G - p.gap * max(V - q[t, a], 0.))
            if p.cut == 1 and a != b: G = V
            if p.cut == 2: G += V - q[t, a]
            worst = max(worst, abs(err))
            self.slopes[t] = err * (max(1., p.term * n) if e.terminated and t == n - 1 else 1.)
        e.error = worst
        self.back.add(net, tape, n, m.actions[e.first:], self.slopes)
        return n
