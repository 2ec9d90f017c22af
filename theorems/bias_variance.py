"""The expected squared error of a prediction is its squared bias, plus its variance, plus the noise."""

from verify import Theorem, covariance, independent, mean

theorem = Theorem("The bias-variance decomposition")
truth = theorem.real("m")
prediction, noise = theorem.random("h"), theorem.random("epsilon")
theorem.assume(mean(noise) == 0)
bias, error = mean(prediction) - truth, mean((truth + noise - prediction) ** 2)

theorem.claim("of_an_estimate", mean((prediction - truth) ** 2) == bias**2 + covariance(prediction))
unseen = [independent(prediction, noise)]
theorem.claim("on_a_new_label", error == bias**2 + covariance(prediction) + covariance(noise), assuming=unseen)
theorem.claim("noise_is_a_floor", error >= covariance(noise), assuming=unseen, steps=[covariance(prediction) >= 0])
