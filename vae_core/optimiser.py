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
        self.shapes = {name: parameter.shape for name, parameter in model.named_parameters()}
        self.weights = nn.utils.parameters_to_vector(model.parameters()).detach()
        self.gradient = torch.zeros_like(self.weights)
        self.first_moment = torch.zeros_like(self.weights)
        self.second_moment = torch.zeros_like(self.weights)
        self.updates = torch.zeros(())
        weights, gradients = self._by_name(self.weights), self._by_name(self.gradient)
        for name, parameter in model.named_parameters():
            parameter.data, parameter.grad = weights[name], gradients[name]

    def state(self) -> dict[str, Tensor]:
        """Views of the weights and of both moments, under the names that they are saved by."""
        return {
            f"{group}.{name}": view
            for group in ("weights", "first_moment", "second_moment")
            for name, view in self._by_name(getattr(self, group)).items()
        }

    def _by_name(self, vector: Tensor) -> dict[str, Tensor]:
        pieces = vector.split([shape.numel() for shape in self.shapes.values()])
        return {
            name: piece.view(shape)
            for (name, shape), piece in zip(self.shapes.items(), pieces, strict=True)
        }

    def climb(self) -> None:
        # The moments of unused weights decay into denormal numbers, which many processors
        # handle slowly. The flag belongs to the whole thread, so it is not left on.
        torch.set_flush_denormal(True)
        adam(
            params=[self.weights],
            grads=[self.gradient],
            exp_avgs=[self.first_moment],
            exp_avg_sqs=[self.second_moment],
            max_exp_avg_sqs=[],
            state_steps=[self.updates],
            lr=self.learning_rate,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            weight_decay=0.0,
            amsgrad=False,
            fused=True,
            maximize=True,
        )
        torch.set_flush_denormal(False)
