# What a marker looks for in each diagnosis answer. The questions themselves are in the master,
# and the model answers in solutions/model_answers.yaml.
format: 1

# Every question's checklist ends with these.
every_checklist:
  - en: The probe calls the function under suspicion on a minimal, fixed input.
    zh: 探针用尽量小的固定输入调用了待查的函数。
  - en: It prints an intermediate value that would help to locate the fault.
    zh: 探针打印了一个有助于定位故障的中间量。
  - en: It asserts something that a right version meets and this fault breaks.
    zh: 探针的断言在正确版本上成立，而出现该故障时会失败。

# `probe` names the student's function whose runs the marker is shown.
questions:
  diagnosis_1:
    title: {en: Matmul shape error, zh: matmul 报 shape 错误}
    probe: probe_scores
    checklist:
      - en: >-
          At least three sound things to check, such as: the last axes of Q and K agree; K's last
          two axes are swapped; Tq and Tk are not mixed up; where the head axis sits.
        zh: 至少三项合理的检查，例如：Q 与 K 的最后一维是否一致；K 的最后两轴是否交换；Tq 与 Tk 是否混淆；head 轴的位置。
  diagnosis_2:
    title: {en: Rows do not sum to 1, zh: 权重的行和不为 1}
    probe: probe_weights
    checklist:
      - en: >-
          At least three sound things to check, such as: the softmax axis; whether the mask comes
          before the softmax; a fully masked row; overflow.
        zh: 至少三项合理的检查，例如：softmax 的轴；mask 是否在 softmax 之前；是否有整行被遮住；数值溢出。
  diagnosis_3:
    title: {en: "Low loss, failed generation", zh: loss 极低但生成失败}
    probe: probe_training_pairs
    checklist:
      - en: >-
          At least three sound things to check, such as: labels are shifted by one; the future is
          masked; a position sees the same context in training as in generation.
        zh: 至少三项合理的检查，例如：label 是否错开一位；未来位置是否被遮住；训练与生成时可见的上下文是否一致。
  diagnosis_4:
    title: {en: Residual addition fails, zh: residual 相加失败}
    probe: probe_residual
    checklist:
      - en: >-
          At least three sound things to check, such as: the sublayer projects back to C; the
          batch and token axes are kept; addition has not been replaced by concatenation.
        zh: 至少三项合理的检查，例如：子层是否投影回 C；batch 轴和 token 轴是否保留；是否把相加误写成拼接。
  diagnosis_5:
    title: {en: "Right shape, wrong meaning", zh: shape 正确但语义不对}
    probe: probe_merge_heads
    checklist:
      - en: >-
          At least three sound things to check, such as: the order of axes; the axis along which
          values are summed; the output projection; the alignment of the residual.
        zh: 至少三项合理的检查，例如：轴的顺序；value 沿哪个轴汇总；输出投影；residual 相加时是否对齐。
