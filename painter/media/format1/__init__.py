"""The surfaces that plans of format 1 were made for. They are frozen, so those render alike."""

from artjudge.painter.media.format1.oil import OilCanvas
from artjudge.painter.media.format1.pastel import PastelPaper
from artjudge.painter.media.format1.pencil import PencilPaper
from artjudge.painter.media.surfaces.paper import Paper

SURFACES = {"oil": OilCanvas, "watercolor": Paper, "pencil": PencilPaper, "pastel": PastelPaper}
