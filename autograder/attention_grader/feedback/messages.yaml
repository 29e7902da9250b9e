# What results.json and feedback.html say around the findings.

labelled: {en: "{label}: {value}", zh: "{label}：{value}"}

# The submission as a whole
overview:
  en: >-
    Your notebook was graded. Some results stay hidden until grades are published: for those,
    you are only told here if an answer is missing or in the wrong form.
  zh: 你的 notebook 已评分。部分结果要等成绩公布后才显示；对这些题目，这里只提示答案缺失或格式有误，不提示对错。
status_absent:
  en: No notebook has been handed in, so the notebook's sections have no points.
  zh: 没有收到你的 notebook，因此自动评分的各部分均未得分。
status_unreadable:
  en: Your submission could not be read, so nothing in it was graded.
  zh: 无法读取你提交的文件，因此没有评分。
status_wrong-variant:
  en: This notebook is for another version of the assignment, so it was not graded.
  zh: 这份 notebook 属于另一套题，因此没有评分。
status_grader-fault:
  en: Your notebook was not graded. This is the grader's fault, not yours.
  zh: 你的 notebook 没有完成评分。问题出在评分程序，与你无关。
form_problems: {en: Fix these first, zh: 先处理这些问题}
see_first_fixes: {en: "See “Fix these first”, item {numbers}.", zh: "见“先处理这些问题”第 {numbers} 条。"}
affects: {en: "Affects: {tests}", zh: "影响：{tests}"}
no_written_answer:
  en: "No written answer was found for: {questions}."
  zh: 以下题目没有找到文字作答：{questions}。
notes: {en: About your notebook, zh: 关于你的 notebook}
more_notes: {en: "And {count} more.", zh: "另有 {count} 条未列出。"}

# The verdict
summary: {en: Summary, zh: 总评}
verdict_pass: {en: Passed, zh: 合格}
verdict_fail: {en: Not passed, zh: 不合格}
verdict_pending: {en: Verdict pending, zh: 结论待定}
verdict_final: {en: Fully marked, zh: 已评完}
not_final: {en: Not fully marked yet, zh: 尚未评完}
rule:
  en: A pass needs {pass_mark} points or more.
  zh: 总分达到 {pass_mark} 分即为合格。
rule_with_required:
  en: "A pass needs {pass_mark} points or more, and the minimum in {sections}."
  zh: 合格需要总分达到 {pass_mark} 分，且{sections}部分达标。
reason_passed: {en: You have met this., zh: 你已达到要求。}
reason_short: {en: "Your total is {gap} short.", zh: "你的总分还差 {gap} 分。"}
reason_unmet:
  en: "You have not met the minimum in {sections}."
  zh: 你的{sections}部分尚未达标。
reason_waiting:
  en: "Still to be marked: {sections}. A missing mark is not a zero."
  zh: "{sections}还在等待批改，未批改不等于 0 分。"
reason_not_assessed:
  en: There is no verdict until your notebook has been graded.
  zh: notebook 完成评分后才会给出结论。

# Attempts, lateness and adjustments
passed_over:
  en: Your latest upload could not be graded, so these results are for the one before it.
  zh: 你最近一次上传的文件无法评分，因此以下是此前那次提交的结果。
untouched: {en: It holds no answers., zh: 该文件中没有任何作答。}
attempts: {en: Your attempts, zh: 历次作答}
this_attempt: {en: " (this one)", zh: （本次）}
attempt:
  en: "Attempt {number}{which}: {total} points. {verdict}."
  zh: 第 {number} 次{which}：{total} 分，{verdict}。
attempt_counts:
  en: "Attempt {number}{which}: {total} points. {verdict}. This is the attempt that counts."
  zh: 第 {number} 次{which}：{total} 分，{verdict}。最终成绩以这一次为准。
capped:
  en: The total of a retake is at most {cap}. That does not change the verdict.
  zh: 补考总分最高记 {cap} 分，这不影响是否合格。
capped_total:
  en: The total of a retake is at most {cap}.
  zh: 补考总分最高记 {cap} 分。
changes_to_total: {en: Adjustments and lateness, zh: 分数调整与迟交}
adjustment:
  en: "{question}: changed from {was} to {points} of {worth}. Reason: {reason}"
  zh: "{question}：由 {was} 分调整为 {points} 分（满分 {worth}）。理由：{reason}"
adjustment_stale:
  en: "{question}: an adjustment no longer applies, because your work or the question has changed."
  zh: "{question}：你的作答或这道题已有变动，此前的分数调整不再适用。"
extension:
  en: "You have an extension until {due}. Reason: {reason}"
  zh: 你的截止时间已延至 {due}。理由：{reason}
late_by_days:
  en: "Handed in at {time}, after the due time, {due}. Started days late: {days}."
  zh: 提交时间为 {time}，晚于截止时间 {due}，按迟交 {days} 天计。
late_flag: {en: This was handed in late. No points were taken off., zh: 本次提交为迟交，未扣分。}
late_penalty: {en: "Taken off for lateness: {penalty}.", zh: "迟交扣 {penalty} 分。"}
punctual_counts:
  en: >-
    Your late submission of {time} does not beat your punctual one once its penalty is taken off,
    so the punctual one counts.
  zh: 你在 {time} 的迟交版本扣分后并未超过按时提交的版本，因此以按时提交的为准。

# Scores
total_line: {en: "Total: {score} / {max_score}", zh: "总分：{score} / {max_score}"}
section_points: {en: "{title}: {score} / {max_score}", zh: "{title}：{score} / {max_score}"}
section_line:
  en: "{title}: {score} / {max_score}. {standing}"
  zh: "{title}：{score} / {max_score}，{standing}"
minimum_met: {en: Minimum met, zh: 已达标}
minimum_unmet:
  en: Needs {needed} of {count} fully right
  zh: 未达标，至少需答对 {needed} 题
minimum_unmet_all: {en: Needs everything right, zh: 未达标，需全对}
minimum_pending: {en: Waiting for marks, zh: 等待批改}
public_tests: {en: "{question}: public tests", zh: "{question}：公开测试"}
test_passed: {en: "✓ {test}", zh: "✓ {test}"}
test_failed: {en: "✗ {test}", zh: "✗ {test}"}
not_run: {en: These checks were not run., zh: 这些检查没有运行。}

# Mistakes and what to do about them
same_cause:
  en: The cause is explained under “{test}”.
  zh: 原因见“{test}”。
go_back_to: {en: "Go back to: {title} {link}", zh: "建议回看：{title} {link}"}
next_steps: {en: What to do next, zh: 接下来做什么}
routes: {en: Where to go back to, zh: 补学路线}
review_plan: {en: Review plan, zh: 复习计划}

# Questions that a person marks
marked_by_a_person:
  en: This section is marked by a person, out of {max_score}.
  zh: 本部分由老师或助教评分，满分 {max_score} 分。
mark_missing: {en: Not marked yet., zh: 尚未批改。}
mark_stale:
  en: Your answer changed after it was marked, so it has to be marked again.
  zh: 你的答案在批改后有改动，需要重新批改。
mark_carried: {en: Carried over from an earlier attempt., zh: 沿用此前作答的得分。}
comment: {en: Marker's comment, zh: 评语}
probe_name: {en: "{section}: your {probe}", zh: "{section}：你的 {probe}"}
probe_accepted: {en: "Accepted, as it should be: {version}", zh: "正确放行：{version}"}
probe_rejected: {en: "Rejected, though it is right: {version}", zh: "误报：{version}"}
probe_caught: {en: "Caught: {version}", zh: "已发现：{version}"}
probe_missed: {en: "Missed: {version}", zh: "漏检：{version}"}
probe_is_evidence:
  en: Your marker sees this too. The points come from the marker, not from these runs.
  zh: 批改人也会看到这些结果；得分以人工批改为准。

# feedback.html only
page_title: {en: "{assignment}: feedback", zh: "{assignment} 反馈"}
so_far: {en: so far, zh: 目前得分}
scores: {en: Scores, zh: 各部分得分}
required: {en: required, zh: 必须达标}
not_graded: {en: Not graded, zh: 未评分}
mistakes: {en: What to fix, zh: 需要改正的地方}
no_mistakes: {en: The automatic checks found no mistake., zh: 自动检查没有发现错误。}
see_mistake: {en: "See mistake {number}: {family}", zh: "见问题 {number}：{family}"}
reread: {en: Go back to, zh: 建议回看}
heatmaps: {en: Side by side, zh: 结果对比}
heatmap_key:
  en: Darker means larger.
  zh: 颜色越深，数值越大。
details: {en: Question by question, zh: 逐题详情}
your_choice: {en: your choice, zh: 你的选择}
right_choice: {en: right answer, zh: 正确答案}
your_answer: {en: Your answer, zh: 你的作答}
picture: {en: "[A picture]", zh: "[图片]"}
credit_full: {en: right, zh: 正确}
credit_part: {en: partly right, zh: 部分正确}
credit_none: {en: no points, zh: 未得分}
credit_unknown: {en: not marked yet, zh: 尚未批改}
