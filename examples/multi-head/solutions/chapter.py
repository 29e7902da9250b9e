"""Multi-head attention and the decoder block, as the grader knows them."""

from attention_grader.authoring import Chapter, Check
from solutions import attention, block, heads, norm, paper

chapter = Chapter(given=paper.draw_numbers)

split, merge = heads.declare(chapter)
attend = attention.declare(chapter, uses=[split, merge])
layer_norm = norm.declare(chapter)
decoder_block = block.declare(chapter)
paper.declare(chapter)

for function in split, merge, attend, layer_norm, decoder_block:
    chapter.evidence(function.name, function)

for check in (
    Check("check_split", split, [heads.split_by_reshape, heads.split_interleaved]),
    Check("check_causal", attend, [attention.no_mask, attention.mask_faces_future]),
    Check("check_layer_norm", layer_norm, [norm.not_centred, norm.not_scaled, norm.over_tokens]),
):
    chapter.evidence(check.name, check=check)
