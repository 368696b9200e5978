"""Adam on one long vector that holds all of a model's weights."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam


class Adam:
    """Climbs the gradient that it finds in the parameters' `.grad`.

    Parameters and gradients become views of two vectors, so an update is a single fused call.
    The functional form of torch's Adam also spares a worker the import of torch's compiler.
    """

    def __init__(self, model: nn.Module, learning_rate: float) -> None:
        self.learning_rate = learning_rate
        parameters = list(model.parameters())
        self.weights = nn.utils.parameters_to_vector(parameters).detach()
        self.gradient = torch.zeros_like(self.weights)
        sizes = [parameter.numel() for parameter in parameters]
        views = zip(parameters, self.weights.split(sizes), self.gradient.split(sizes), strict=True)
        for parameter, weights, gradient in views:
            parameter.data = weights.view_as(parameter)
            parameter.grad = gradient.view_as(parameter)
        self.state: dict[str, Tensor] = {
            "first_moment": torch.zeros_like(self.weights),
            "second_moment": torch.zeros_like(self.weights),
            "updates": torch.zeros(()),
        }

    def climb(self) -> None:
        adam(
            params=[self.weights],
            grads=[self.gradient],
            exp_avgs=[self.state["first_moment"]],
            exp_avg_sqs=[self.state["second_moment"]],
            max_exp_avg_sqs=[],
            state_steps=[self.state["updates"]],
            lr=self.learning_rate,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            weight_decay=0.0,
            amsgrad=False,
            fused=True,
            maximize=True,
        )
