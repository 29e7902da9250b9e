# What the build writes into the notebooks, as Markdown, and into the zip.
placeholder:
  en: _Type your answer here, replacing this text._
  zh: _请在此作答，并删去这行提示。_
scoring-header:
  en: "| Section | Points | Minimum | Scored by |"
  zh: "| 部分 | 分值 | 达标要求 | 评分方式 |"
scoring-row:
  en: "| {title} | {points} | {minimum} | {scorer} |"
  zh: "| {title} | {points} | {minimum} | {scorer} |"
minimum-all:
  en: everything right
  zh: 全部正确
minimum-autograder:
  en: "{minimum} of {count} right"
  zh: "{count} 题中答对 {minimum} 题"
minimum-rubric:
  en: "{minimum} of {count} complete"
  zh: "{count} 题中 {minimum} 题完整"
scorer-autograder:
  en: the autograder
  zh: 自动评分
scorer-rubric:
  en: a teaching assistant
  zh: 助教评分
pass-rule:
  en: You pass with **{pass_mark} or more of {points} points**.
  zh: 满分 {points} 分，**总分达到 {pass_mark} 分**为合格。
pass-required:
  en: You must **also** meet the minimum of the section “{title}”.
  zh: 此外，“{title}”部分**必须**达标。
pass-others:
  en: Any other minimum that you miss tells you what to review.
  zh: 其余部分的达标要求不影响是否合格，只用来提示哪些内容需要补学。
grader-failed:
  en: The grader failed. That is not your fault, and this score is not final. Please tell your instructor.
  zh: 评分程序出了故障。这不是你的问题，当前分数也不是最终成绩，请告知老师。
