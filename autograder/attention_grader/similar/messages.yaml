title: {en: Similar work, zh: 相似作业}
purpose:
  en: >-
    These submissions share something that is rare in this class. That is a reason to look and to
    ask, not proof: it does not say who wrote it first, or whether both had it from one source.
    No score has changed, and no student sees this page.
  zh: >-
    以下作业含有在本班很少见的相同内容。这只是进一步查看和询问的理由，并非抄袭的证据：它无法说明是谁先写的，也无法排除两人参考了同一份资料。成绩没有任何改动，学生也看不到本页。
compared:
  en: "Students compared: {students}. Pairs listed: {pairs}, the strongest first."
  zh: 共比较 {students} 名学生，列出 {pairs} 对，按相似程度从高到低排列。
none:
  en: No two submissions share enough that is rare to be listed.
  zh: 没有发现哪两份作业含有足够多的少见相同内容。
without_notebook:
  en: >-
    Submissions whose notebook is not in the record: {count}. Only their written answers, probes and
    mistakes were compared. Grade their files again to compare the rest.
  zh: 有 {count} 份作业的 notebook 不在记录中，只比较了其书面回答、探针和错误。重新批改这些文件后即可比较其余部分。
without_solution:
  en: >-
    The record has the model answers, but not the solution notebook. To compare with that too, run
    `dist` and `grade` again.
  zh: 记录中有参考答案，但没有答案 notebook。如需一并比较，请重新运行 `dist` 和 `grade`。
with_model_answers:
  en: >-
    Students whose written answers follow the model answers: {count}. They are too many for that to
    be evidence against any one, so they are not listed for it. The model answers may have been passed round.
  zh: 有 {count} 名学生的书面回答与参考答案雷同。人数太多，不足以说明其中任何一人有问题，因此未单独列出。参考答案可能已经流传开了。
only_first:
  en: The first {count} pairs are shown side by side. The table has them all.
  zh: 只并排展示前 {count} 对，完整名单见上表。

first: {en: Student, zh: 学生}
second: {en: And, zh: 相似对象}
evidence: {en: What they share, zh: 相同之处}
strength: {en: Strength, zh: 强度}
legend:
  en: >-
    Strength 1 is the least that is listed; it is not a probability. Marked lines and words are those that
    both have and few others do. The rest may be alike too, but is usual in this class.
  zh: 强度达到 1 才会列出，它不是概率。标出的行和词句是两人都有、而其他人很少有的内容；其余部分也可能相同，但在本班很常见。
solution: {en: (published solution), zh: （参考答案）}
anothers_paper: {en: (another's paper), zh: （他人的试卷）}

code: {en: "Same code, names and layout apart", zh: 代码相同（不计命名和排版）}
wording: {en: Same wording, zh: 措辞相同}
typo: {en: Same typos, zh: 错别字相同}
mistake: {en: Same unusual mistake, zh: 犯了同一个少见的错误}
cell_id: {en: Same id on an added cell, zh: 新增单元格的 id 相同}
solution_code: {en: Code of the published solution, zh: 代码与参考答案雷同}
solution_wording: {en: Wording of the model answers, zh: 措辞与参考答案雷同}
reason: {en: "{kind}: {where}.", zh: "{kind}：{where}。"}
and_more: {en: "{listed} and {count} more", zh: "{listed}，另有 {count} 处"}
handed_in_paper:
  en: "Another's paper: {who} handed in variant {variant}, but was assigned variant {own}."
  zh: 他人的试卷：{who} 分到的是版本 {own}，交上来的却是版本 {variant}。
pasted_paper:
  en: "Another's paper: {who} has variant {own}, with cells out of variant {variant}."
  zh: 他人的试卷：{who} 做的是版本 {own}，其中却有来自版本 {variant} 的单元格。
answered_paper:
  en: >-
    Another's paper: {who} has variant {own}, but gives the right answers of variant {variant} for {names}.
  zh: 他人的试卷：{who} 做的是版本 {own}，但 {names} 填的是版本 {variant} 的正确答案。

nobody_else: {en: nobody else has all of this, zh: 再无他人与此一致}
others: {en: "others who have all of this: {count} at most", zh: "至多另有 {count} 人与此一致"}
more_matches: {en: "Further matches: {count}", zh: "另有 {count} 处相同"}
comments: {en: "names and comments in {title}", zh: "{title} 中的变量名和注释"}
other_code: {en: code outside functions, zh: 函数之外的代码}
other_text: {en: an added note, zh: 自己添加的文字}
added_cell: {en: an added cell, zh: 新增的单元格}
