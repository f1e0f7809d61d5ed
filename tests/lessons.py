"""Folders of lessons. Run with a folder's name, it writes one for the sample's form, for .ci/run."""

import json
import sys
from pathlib import Path

from PIL import Image

from resources.forms import PHOTO, answer_sheet


def lessons_in(folder, pages):
    folder.mkdir(exist_ok=True)
    cases = [{"file": f"{number}.png", "boards": page.labels} for number, page in enumerate(pages)]
    for case, page in zip(cases, pages, strict=True):
        Image.fromarray(page.image).save(folder / case["file"], compress_level=1)
    (folder / "truth.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    return cases


if __name__ == "__main__":
    folder, form = Path(sys.argv[1]), answer_sheet()
    lessons_in(folder, [form.filled(form.answers(7)).shot(PHOTO)])
    sheets = [["ABCD"[row.argmax()] for block in form.answers(seed) for row in block] for seed in range(2)]
    (folder / "expected.csv").write_text("".join(f"ok,{','.join(letters)}\n" for letters in sheets))
