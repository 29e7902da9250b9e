# What the feedback says. A mistake's key is a family of rubrics/remediation.yaml, a full stop and
# a name of its own. `{name}` is the student's function.
format: 1

title.centre: {en: Centring rows, zh: 按行中心化}
axis.columns:
  en: "`{name}` subtracts the mean of each column. A row lies along the last axis."
  zh: "`{name}` 减去的是每一列的均值。行是沿最后一轴的。"
axis.whole:
  en: "`{name}` subtracts one mean from the whole array. Each row has its own."
  zh: "`{name}` 对整个数组只减去了一个均值。每一行应减去自己的均值。"
