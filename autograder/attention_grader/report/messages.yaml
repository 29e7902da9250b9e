# The class report's wording. The page holds both languages and has a switch.

page_title: {en: "{assignment}: class report", zh: "{assignment} 班级报告"}
population:
  en: "Students: {students}. Graded notebooks: {graded}."
  zh: 共 {students} 名学生，已评分 notebook {graded} 份。
counting:
  en: Each student is shown by the attempt that counts.
  zh: 每名学生按计入成绩的那一次作答统计。
student: {en: Student, zh: 学生}
students: {en: Students, zh: 人数}
points: {en: Points, zh: 得分}
nobody: {en: Nobody., zh: 无。}
nothing_graded: {en: No notebook has been graded., zh: 还没有已评分的 notebook。}

reteach: {en: What to reteach, zh: 需要重讲的内容}
reteach_first:
  en: "Start with “{title}”: it shows in {count} of {graded} graded notebooks. The lesson is “{route}”."
  zh: 建议先重讲“{title}”：{graded} 份已评分的 notebook 中有 {count} 份出现这类错误，对应课程为“{route}”。
reteach_method:
  en: >-
    Students who hold each misconception. A student counts once, however many questions it cost
    them. Open a row for what they were told and who they are.
  zh: 持有各类误解的学生人数；同一误解不论影响几道题，每人只计一次。展开各行可查看具体反馈和学生名单。
seen_in: {en: Seen in, zh: 出现在}
no_misconceptions:
  en: The automatic checks named no misconception in this class.
  zh: 自动检查没有在本班发现可归类的误解。

verdicts: {en: Verdicts, zh: 验收结论}
verdict_pass: {en: pass, zh: 合格}
verdict_fail: {en: fail, zh: 未合格}
verdict_pending: {en: pending, zh: 待定}
pending_means:
  en: A verdict is pending while a manual mark is missing or stale, or the notebook has to be graded again.
  zh: 人工评分缺失或已失效、或 notebook 需要重新评分时，结论为待定。

near: {en: One item short of passing, zh: 差一题合格}
near_failed: {en: Fully marked, zh: 已批改完毕}
near_failed_method:
  en: These students fail, and would pass if any one of the items listed were fully right.
  zh: 这些学生目前未合格，但所列题目中任意一题全对即可合格。
near_pending: {en: Still being marked, zh: 尚未批改完毕}
near_pending_method:
  en: >-
    These students would fail even if every missing mark came out full, and
    would then pass with any one of the items listed.
  zh: 这些学生即使未批改的题目全部满分也不能合格，但在此基础上再答对所列任意一题即可合格。
deciding: {en: Any one of these, zh: 任意一题即可}

look: {en: Needs a person's look, zh: 需要人工查看}
look_grader-fault: {en: The grader failed, zh: 评分程序故障}
todo_grader-fault:
  en: This is not the student's fault. Mend the cause and run grade again; marks are kept.
  zh: 这不是学生的错。排除故障后重新运行 grade 即可，人工评分会保留。
look_unreadable: {en: Unreadable submission, zh: 无法读取的提交}
todo_unreadable:
  en: These have no automatic points. Ask for the notebook again.
  zh: 这些提交没有自动评分的分数，可请学生重新提交 notebook。
look_wrong-variant: {en: Notebook of another variant, zh: 作业版本不符}
todo_wrong-variant:
  en: >-
    Grade the same download into the same folder with their own variant's autograder, which leaves
    everyone else as they are; or ask for the right notebook.
  zh: 请用对应版本的 autograder 把同一份下载再评一次（仍用同一个结果文件夹，其他学生不受影响），或请学生提交正确版本的 notebook。
look_absent: {en: No submission, zh: 未提交}
todo_absent:
  en: These students are in the marks, but no notebook of theirs was graded.
  zh: 这些学生出现在人工评分中，但没有对应的 notebook。
look_notes: {en: "Graded, with something unusual", zh: 已评分，但有异常}
todo_notes:
  en: The score stands and counts in the statistics. Check that it is fair.
  zh: 分数有效并已计入统计，请确认是否公平。
look_stale: {en: Stale marks, zh: 评分已失效}
todo_stale:
  en: These answers changed after they were marked. Mark them again.
  zh: 这些答案在批改后有改动，请重新批改。
look_stale-adjustment: {en: Stale adjustments, zh: 分数调整已失效}
todo_stale-adjustment:
  en: The code or the question changed after these points were set. Set them again, or take them back.
  zh: 设定这些分数之后，代码或题目已有变动。请重新设定或撤销。
look_passed-over: {en: A later upload could not be graded, zh: 之后的上传无法评分}
todo_passed-over:
  en: Their earlier work stands. Ask whether they meant to hand in something new.
  zh: 目前以此前的提交为准，请向学生确认是否另有新版本。

scores: {en: Scores by section, zh: 各部分得分分布}
scores_method:
  en: >-
    Students by points, rounded down to the bar. Notebooks that were not graded, and sections that
    are not fully marked, are left out. A dashed line is the pass mark.
  zh: 各分数段的人数（向下取到所在的柱）。未评分的 notebook 和未批改完的部分不计入；虚线为合格线。
total: {en: Total, zh: 总分}
automatic: {en: Automatic points, zh: 自动评分合计}
mean: {en: Mean, zh: 平均分}
median: {en: Median, zh: 中位数}
met: {en: Minimum met, zh: 达标人数}
no_scores: {en: Nobody has a full set of scores here yet., zh: 这一部分还没有完整的成绩。}
questions: {en: Students with each question fully right, zh: 各题全对人数}

items: {en: Multiple-choice items, zh: 选择题分析}
items_method:
  en: >-
    Hardest first. Difficulty is the share of students who were right. Discrimination is the
    point-biserial correlation between being right and a student's other automatic points; it is
    n/a where either does not vary, and rough in a small class. Below 0, stronger students did
    worse on the item, so read it again. Options are matched by their text across variants.
  zh: 按从难到易排列。难度为答对人数占比。区分度为本题对错与其余自动评分得分之间的点二列相关系数；任一方没有差异时记为 n/a，人数较少时仅供参考。区分度为负说明成绩较好的学生反而答错，建议复核题目。不同版本的选项按文字合并统计。
key: {en: key, zh: 正确答案}
unanswered: {en: No valid answer, zh: 未作答或无效}
difficulty: {en: Difficulty, zh: 难度}
discrimination: {en: Discrimination, zh: 区分度}

routes: {en: Remediation groups, zh: 补学分组}
routes_method:
  en: Students by the route that a mistake or a missed minimum sends them to. One student can be in several groups.
  zh: 按错误或未达标部分所对应的补学路线分组，同一学生可能出现在多个组中。
