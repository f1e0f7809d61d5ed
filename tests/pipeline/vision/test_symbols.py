import numpy as np

from models.training.generator.scene import plain_scene
from pipeline.vision.crops import clean, cut
from pipeline.vision.networks import infer, softmax
from pipeline.vision.sampling import pyramid
from pipeline.vision.symbols import SYMBOL_LOGITS, SYMBOLS, classify, model_input
from tests.boards import PUZZLE


def test_a_second_look_at_grainy_crops_gives_the_true_symbols_more_chance():
    scene = plain_scene(PUZZLE.sheet())
    tokens = np.ravel(PUZZLE.givens)
    printed = np.flatnonzero(tokens != ".")[:12]
    truth = [SYMBOLS.index(token) for token in tokens[printed]]
    patches = clean(cut(pyramid(scene.image), scene.meshes[0])).patches[printed]
    rng = np.random.default_rng(0)
    once = []
    twice = []
    for _ in range(10):
        grainy = np.clip(patches + rng.normal(0, 55, patches.shape), 0, 255).astype(np.uint8)
        once += list(softmax(infer("symbols", model_input(grainy))[:, SYMBOL_LOGITS])[range(12), truth])
        twice += list(classify(grainy, np.ones(12, bool)).symbols[range(12), truth])
    assert np.log(twice).mean() > np.log(once).mean() + 0.05
