"""Why a likelihood is a product, and why it is worth maximising: in the mean, the truth has the largest."""

from verify import Theorem, all_of, cases, log, mean, probability, product_of

samples = Theorem("The likelihood of independent samples")
N = samples.count("N")
drawn, seen = samples.sample("Z", N, independent=True), samples.family("z", N, dim=1)
all_seen = product_of(lambda i: cases((drawn[i] == seen[i], 1), (all_of(), 0)), 1, N)
each_seen = product_of(lambda i: probability(drawn[i] == seen[i]), 1, N)
samples.claim("factors", mean(all_seen) == each_seen, cites=["A19", "A20"])

theorem = Theorem("The expected log-likelihood")
x, y = theorem.real("x", "y")
truth, model = (theorem.density(name, x, y, discrete=True) for name in "pq")
theorem.claim("label_and_input", model(x, y) == model(y, given=x) * model(x), cites="A21")
of_model, of_truth = (truth.total(truth(x, y) * log(each(y, given=x)), x, y) for each in (model, truth))
theorem.claim("largest_at_the_truth", of_model <= of_truth, cites="B8c")
