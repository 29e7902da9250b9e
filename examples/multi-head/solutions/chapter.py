"""Multi-head attention and the decoder block, as the grader knows them."""

from attention_grader.authoring import Chapter, Check
from solutions import attention, block, heads, norm, paper, public

chapter = Chapter(given=paper.draw_numbers)

split, merge = heads.declare(chapter)
attend = attention.declare(chapter, uses=[split, merge])
layer_norm = norm.declare(chapter)
decoder_block = block.declare(chapter)
paper.declare(chapter)

for function in split, merge, attend, layer_norm, decoder_block:
    chapter.evidence(function.name, function)

for check in (
    Check(
        "check_split",
        split,
        [public.split_by_reshape, public.split_interleaved],
        accepts=public.read_split,
    ),
    Check(
        "check_causal",
        attend,
        [public.no_mask, public.mask_faces_future],
        accepts=public.read_attention,
    ),
    Check(
        "check_layer_norm",
        layer_norm,
        [public.not_centred, public.not_scaled, public.over_tokens],
        accepts=public.read_norm,
    ),
):
    chapter.evidence(check.name, check=check)
