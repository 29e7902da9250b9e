# Where a student goes back to, and which kind of mistake leads where.
format: 1

# To link a route to its lesson, add a line under it, such as
#   link: https://example.edu/attention/qkv
# or, for a lesson in each language,
#   link: {en: "https://example.edu/en/qkv", zh: "https://example.edu/zh/qkv"}
# Students see the advice before grades are published: keep answers and code out of it.
routes:
  qkv:
    title: {en: QKV retrieval, zh: QKV 检索}
    advice:
      en: >-
        Reread the lesson on QKV retrieval. Then follow one token through a sentence of your own,
        and say aloud at each step which of Q, K and V is in use, whose it is, and what would
        change if that one alone were different.
      zh: 回看“QKV 检索”一课。然后自己写一句话，选其中一个 token，逐步追踪它的计算过程：每一步都说出用到的是 Q、K、V 中的哪一个，它属于哪个 token，只改动它会影响什么。
  multi-head-shapes:
    title: {en: Multi-head shapes, zh: 多头 shape}
    advice:
      en: >-
        Reread the lesson on multi-head shapes. Pick sizes that all differ and write every axis
        with its name as well as its size. At each arrow, note which axis is split, moved or
        summed away, then compare with the shape that NumPy prints.
      zh: 回看“多头 shape”一课。选一组互不相同的尺寸，每个轴都同时写出名称和大小；在每个箭头旁注明哪个轴被拆分、移动或求和消去，再与 NumPy 打印的 shape 对照。
  pipeline:
    title: {en: The full pipeline, zh: 完整流水线}
    advice:
      en: >-
        Reread the lesson on the full pipeline. Work a small example in which Q, K and V all
        differ, one step at a time, and print the same intermediates from your code. The first
        place where the two disagree is the step to study.
      zh: 回看“完整流水线”一课。取一个 Q、K、V 互不相同的小例子逐步手算，同时让代码打印同样的中间量；两者第一次不一致的地方，就是要补的那一步。
  lab:
    title: {en: The single-head lab, zh: 单头实验}
    advice:
      en: >-
        Reread the single-head lab and the contract in the notebook. Try your functions on inputs
        whose sizes all differ. Then break a copy on purpose and run your check on it: a check
        that cannot fail proves nothing.
      zh: 回看“单头实验”和 notebook 中的接口约定。先用各轴大小互不相同的输入试运行你的函数，再故意改坏一份副本，用你的检查去测它：永远不会失败的检查证明不了任何事。
  cheat-sheet:
    title: {en: Attention cheat sheet, zh: 注意力速查}
    always: true
    advice:
      en: >-
        For a quick look at a constraint or a term, use the attention cheat sheet; the practice
        notebook ends with a one-page version. Cover it, write it out from memory, and reread the
        lesson on whatever you left out.
      zh: 想快速查找公式、约束或术语，可以看“注意力速查”，练习 notebook 末尾有一页精简版。试着不看它默写一遍，漏掉哪一条，就回看对应的那一课。

# A family without a route takes that of the section where the mistake was made.
families:
  qkv-roles:
    title: {en: "Q, K or V in another's role", zh: Q、K、V 角色混淆}
    route: qkv
  shape-axis:
    title: {en: "A wrong size, axis or order", zh: shape 的大小、轴或顺序错误}
    route: multi-head-shapes
  scale:
    title: {en: Scaling of the scores, zh: 注意力分数的缩放}
    route: pipeline
  softmax-axis:
    title: {en: Softmax along the wrong axis, zh: softmax 的轴不对}
    route: pipeline
  softmax-unstable:
    title: {en: Softmax overflows or underflows, zh: softmax 上溢或下溢}
    route: pipeline
  softmax-formula:
    title: {en: Not a softmax, zh: softmax 公式错误}
    route: pipeline
  mask-missing:
    title: {en: No causal mask, zh: 缺少 causal mask}
    route: pipeline
  mask-shape:
    title: {en: The wrong mask pattern, zh: mask 遮住的位置不对}
    route: pipeline
  mask-application:
    title: {en: The mask used wrongly, zh: mask 的用法不对}
    route: pipeline
  value-mix:
    title: {en: Values mixed wrongly, zh: Value 汇总错误}
    route: pipeline
  interface:
    title: {en: The contract is broken, zh: 不符合接口约定}
    route: lab
  hard-coded:
    title: {en: Fits only the example, zh: 只适用于示例}
    route: lab
  weak-assertion:
    title: {en: A check that proves nothing, zh: 检查发现不了错误}
    route: lab
  unknown:
    title: {en: Cause not identified, zh: 原因未能确定}

  # Families that only the quiz uses.
  token-embedding:
    title: {en: "Tokens, ids and embeddings", zh: token、id 与 embedding}
    route: pipeline
  position:
    title: {en: Position information, zh: 位置信息}
    route: pipeline
  head-roles:
    title: {en: What a head is, zh: 对“头”的理解}
    route: multi-head-shapes
  block-roles:
    title: {en: The parts of a decoder block, zh: Decoder Block 各部分的分工}
    route: pipeline
  residual:
    title: {en: The residual connection, zh: residual 连接}
    route: pipeline
  causality:
    title: {en: What the causal mask guarantees, zh: causal mask 保证了什么}
    route: pipeline

review_plan:
  - en: After one day, redraw the whole data flow from text to decoder block, without notes.
    zh: 一天后，不查资料重画一遍从文本到 Decoder Block 的完整数据流。
  - en: After seven days, redo the numbers and the shapes. The practice notebook has fresh ones.
    zh: 七天后，再做一遍数值题和 shape 题；练习 notebook 里有新的题目。
