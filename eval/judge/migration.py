"""Read the judges of 0.1.0, whose files leave unsaid what that version's code took for granted."""

from __future__ import annotations

from dataclasses import asdict, replace

from artjudge.imaging.backbones.checkpoints import PINNED, Pretrained
from artjudge.weights.store import Arrays, Header

_BRUSHWORKS = ("ink", "watercolor", "pencil", "marker")


def judge_from_version_1(header: Header, arrays: Arrays) -> tuple[Header, Arrays]:
    design, revision = header.pop("design"), header.pop("revision")
    column = design.pop("column")
    name = column["backbone"]
    source = PINNED.get(name) or Pretrained(name, f"timm/{name}", "main", revision)
    source = replace(source, revision=revision, transformers=("vision_transformer", "deit"))
    descriptor = "grams+moments" if column["blocks"] else "grams+last-layer"
    column |= {"backbone": asdict(source), "view": "patches", "descriptor": descriptor}
    design |= {"columns": [column], "preparation": ["trim"], "handcrafted": "colour+glcm"}
    limits = {"familiarity": 0.5, "side": 160, "aspect": 8, "candidate": 0.1}
    limits["confidence"] = header.pop("confidence_floor")
    brushworks = [_BRUSHWORKS[index] for index in arrays.pop("tree/classes", ())]
    arrays["recognizer/ood_calibration"] = arrays.pop("recognizer/refusal")
    arrays = {key.replace("reductions/", "reductions/0/"): a for key, a in arrays.items()}
    return header | {"design": design, "limits": limits, "brushworks": brushworks}, arrays
