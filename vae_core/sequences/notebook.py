"""The two runs as notebooks of plain PyTorch, which need no ELBO Lab.

They do what the trainers beside this file do. The tests hold them to the same numbers.
"""

from ..notation import LECTURE, Notation
from ..notebook import ipynb
from .linear_gaussian import LinearChain

INTRODUCTION = """\
# {title}

{about} The ELBO is in nats per sequence:

$$\\mathcal{{L}} = E_q[\\log p(𝘰_{{1:T}}|𝘴_{{1:T}})]
- \\mathrm{{KL}}(q(𝘴_{{1:T}}|𝘰_{{1:T}}) \\,\\|\\, p(𝘴_{{1:T}}))$$

Run all cells. They need `torch`, `numpy` and `matplotlib`."""

SETTINGS = """\
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn
from torch.distributions import {distributions}, kl_divergence

steps, batch_size, peak_rate, longest_gradient = {ascent}
warmup = steps / {parts}  # the steps over which the rate rises
random = np.random.default_rng(0)"""

CHAIN = """\
persistence, T = {m.persistence}, {m.length}
transition_noise, observation_noise = {m.transition_noise}, {m.observation_noise}  # variances
torch.set_default_dtype(torch.float64)

def chain(gain):  # the matrix that solves 𝘴[t] = gain[t] * 𝘴[t - 1] + push[t] for 𝘴
    return (torch.eye(T) - torch.diag_embed(gain[..., 1:], offset=-1)).inverse().tril()

spread = torch.tensor([1.0] + [transition_noise] * (T - 1)).sqrt()
prior = MultivariateNormal(torch.zeros(T), scale_tril=chain(torch.full((T,), persistence)) * spread)
covariance = prior.covariance_matrix + observation_noise * torch.eye(T)
evidence = MultivariateNormal(prior.mean, covariance)  # p(𝘰), exactly

def minibatch():
    epsilon = torch.tensor(random.standard_normal((2, batch_size, T)))
    𝘴 = epsilon[0] @ prior.scale_tril.T
    return 𝘴 + observation_noise**0.5 * epsilon[1]

test = T**0.5 * evidence.scale_tril.T  # T sequences whose mean score is that of infinitely many"""

ENCODERS = """\
now, past, future = torch.eye(T), torch.ones(T, T).tril(-1), torch.ones(T, T).triu(1)
families = {  # whether a state's encoder sees the last state, and which observations
    "Per frame": (0, now),
    "Mean field": (0, past + now + future),
    "Filtering": (1, past + now),
    "Smoothing": (1, now + future),
    "Smoothing + past": (1, past + now + future),
}
sees_state = torch.tensor([[state] for state, _ in families.values()])
sees = torch.stack([mask for _, mask in families.values()])
model = nn.ParameterList(torch.zeros(len(families), *shape) for shape in [(T,), (T, T), (T,)])

def elbo(𝘰):  # of each family, where q(𝘴[t] | …) = N(gain[t] * 𝘴[t - 1] + weight[t] @ 𝘰, σ[t]²)
    gain, weight, log_sigma = model
    unrolled = chain(gain * sees_state)
    mean = 𝘰 @ (unrolled @ (weight * sees)).mT  # (family, sequence, T)
    q = MultivariateNormal(mean, scale_tril=(unrolled * log_sigma.exp()[:, None])[:, None])
    at_mean = Normal(mean, observation_noise**0.5).log_prob(𝘰)
    reconstruction = (at_mean - q.variance / (2 * observation_noise)).sum(-1)  # E_q, exactly
    return (reconstruction - kl_divergence(q, prior)).mean(-1)"""

GAPS = """\
log_evidence = evidence.log_prob(test).mean().item()
curves = np.array(list(history.values())).T
for name, curve in zip(families, curves):
    print(f"{name}: gap {max(0, log_evidence - curve[-1]):.2f}")
    plt.plot(list(history), curve, label=name)
plt.axhline(log_evidence, color="black", linestyle=":", label="log p(𝘰), exact")
plt.gca().set(xlabel="step", ylabel="ELBO", ylim=(curves[:, -1].min() - 3, log_evidence + 1))
plt.legend()
plt.show()"""

FILMS = """\
def films(count, length):  # (film, frame, 16 × 24 pixels)
    amplitude = random.uniform(0.4, 1.2, count)
    angle = amplitude * np.sin(random.uniform(-np.pi / 2, np.pi / 2, count))
    speed = np.sqrt((np.cos(angle) - np.cos(amplitude)) / 2) * random.choice([-1, 1], count)
    down, right = np.indices((16, 24)).reshape(2, -1) - np.array([[2.5], [11.5]])
    frames = []
    for _ in range(length):
        sin, cos = np.sin(angle)[:, None], np.cos(angle)[:, None]
        along, across = right * sin + down * cos, right * cos - down * sin
        rod = (abs(across) < 0.9) & (along > -0.9) & (along < 9)
        frames.append(rod | (np.hypot(across, along - 9) < 2.9))
        speed += 0.01 * random.standard_normal(count) - np.sin(angle) / 8
        angle = angle + speed
        speed -= np.sin(angle) / 8
    return torch.tensor(np.stack(frames, 1)).float()

train, whole = films(1024, 10), films(128, 20)
test = whole[:, :10]  # the other ten frames are for judging forecasts

def minibatch():
    return train[torch.randint(len(train), (batch_size,))]"""

SEQUENTIAL_VAE = """\
torch.manual_seed(0)
change = nn.Sequential(nn.Linear(4, 64), nn.SiLU(), nn.Linear(64, 4))
log_variance = nn.Parameter(torch.full((4,), -2.0))
pixels = nn.Linear(48, 384)
pixels.bias.data = train.mean((0, 1)).logit(eps=1e-3)  # the decoder begins with the average frame
decoder = nn.Sequential(nn.Linear(2, 48), nn.Tanh(), pixels)
features, memory, head = nn.Linear(384, 32), nn.GRU(32, 32, batch_first=True), nn.Linear(32, 8)
model = nn.ModuleList([change, nn.ParameterList([log_variance]), decoder, features, memory, head])

def transition(𝘴):  # p(𝘴[t] | 𝘴[t - 1])
    return Normal(𝘴 + change(𝘴), (log_variance / 2).exp())

def p(𝘴):  # p(𝘰[t] | 𝘴[t]) reads two of the four dimensions
    return Bernoulli(logits=decoder(𝘴[..., :2]))

def infer(𝘰, epsilon):  # q(𝘴[t] | 𝘴[t - 1], 𝘰[t:]) ∝ the transition × what the frames from t on say
    ahead, width = head(memory(features(𝘰).tanh().flip(1))[0].flip(1)).chunk(2, dim=-1)
    variance = (nn.functional.softplus(width) + 1e-3) ** 2
    states, kl = [], 0
    for t in range(𝘰.shape[1]):
        prior = transition(states[-1]) if states else Normal(0.0, 1.0)
        gain = prior.variance / (prior.variance + variance[:, t])
        q = Normal(prior.mean + gain * (ahead[:, t] - prior.mean), (gain * variance[:, t]).sqrt())
        states.append(q.mean + q.stddev * epsilon[:, t])
        kl = kl + kl_divergence(q, prior).sum(-1)
    return states, kl

def elbo(𝘰):
    states, kl = infer(𝘰, epsilon=torch.randn(*𝘰.shape[:2], 4))
    return (p(torch.stack(states, 1)).log_prob(𝘰).sum((1, 2)) - kl).mean()"""

FORECAST = """\
states, _ = infer(test, epsilon=torch.zeros(*test.shape[:2], 4))
while len(states) < whole.shape[1]:
    states.append(transition(states[-1]).mean)
forecast = p(torch.stack(states, 1)).mean.detach()
guesses = {"forecast": forecast[:, 14], "average": train.mean((0, 1)), "frame 10": test[:, -1]}
for name, guess in guesses.items():
    error = (guess - whole[:, 14]).square().sum(-1).mean()
    print(f"Squared error at frame 15, {name}: {error:.1f}")

figure, axes = plt.subplots(3, figsize=(12, 5), height_ratios=(3, 1, 1), layout="constrained")
axes[0].plot(list(history), list(history.values()))
axes[0].set(xlabel="step", ylabel="Test ELBO")
shown = {"A test film": whole[0], "Ten frames reconstructed, then ten forecast": forecast[0]}
for axis, (title, film) in zip(axes[1:], shown.items()):
    axis.imshow(np.hstack(film.view(-1, 16, 24).numpy()), cmap="gray")
    axis.set(title=title, xticks=[], yticks=[])
plt.show()"""

TRAINING = """\
optimiser = torch.optim.Adam(model.parameters())
history = {0: elbo(test).tolist()}
for step in range(steps):
    share = min((step + 1) / warmup, (steps - step) / (steps - warmup))  # rises, then falls to 0
    optimiser.param_groups[0]["lr"] = peak_rate * share
    optimiser.zero_grad()
    (-elbo(minibatch()).sum()).backward()  # the optimiser descends, and we want to climb
    nn.utils.clip_grad_norm_(model.parameters(), longest_gradient)
    optimiser.step()
    if (step + 1) % 20 == 0 or step + 1 == steps:
        history[step + 1] = elbo(test).tolist()"""


def encoders_notebook(model: LinearChain, notation: Notation = LECTURE) -> str:
    about = "Five linear encoders learn to infer the states of a known linear-Gaussian model."
    settings = SETTINGS.format(
        distributions="MultivariateNormal, Normal", ascent="3000, 128, 0.008, 20", parts=5
    )
    cells = [settings, CHAIN.format(m=model), ENCODERS, TRAINING, GAPS]
    return ipynb(INTRODUCTION.format(title="Five encoders", about=about), cells, notation)


def pendulum_notebook(notation: Notation = LECTURE) -> str:
    about = "A sequential VAE learns from films alone. Its noise differs from ELBO Lab's."
    settings = SETTINGS.format(
        distributions="Bernoulli, Normal", ascent="2000, 32, 0.012, 100", parts=100
    )
    cells = [settings, FILMS, SEQUENTIAL_VAE, TRAINING, FORECAST]
    return ipynb(INTRODUCTION.format(title="A pendulum", about=about), cells, notation)
