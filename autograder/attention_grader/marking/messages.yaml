group_differs:
  en: >-
    Your group shares one result here, but its members' marks differ, so they are not shown.
    Ask your instructor for your own marks and verdict.
  zh: 小组成员在这里共用一份成绩，但各人的人工评分不同，因此暂不显示。请向老师询问你本人的分数和结论。
rows_disagree:
  en: >-
    The marks list you more than once, with different marks, so none are shown.
    Please tell your instructor.
  zh: 评分表中有多行对应你，且分数不一致，因此暂不显示。请告知老师。
