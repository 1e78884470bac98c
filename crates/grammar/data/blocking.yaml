# Words that keep a text from being a command, by language. Negations do so too; the scorer's lists have them.
# ^ holds a phrase to the start of the text, and $ to its end. Written by a model; no native speaker has checked them.
de:
  cancel: [abbrechen, abbruch, stornieren, storno, stopp, stop, halt, warte, warten, vergiss, rückgängig, ignoriere]
  ask: [wer, wen, wem, wessen, was, wann, wo, wohin, woher, warum, wieso, weshalb, wie, welche, welcher, welches, ob,
    ^ist, ^sind, ^war, ^waren, ^hat, ^hast, ^habe, ^haben, ^wurde, ^soll, ^sollen, ^sollte, oder$]
  report: [wenn, falls, hatte, wurde]
en:
  cancel: [cancel, cancels, cancelled, cancelling, abort, aborted, undo, revoke, belay, disregard, ignore, forget,
    scratch that, strike that, stop, halt, quit, cease, wait, hold on, hang on, hold off, avoid, skip, instead of,
    nevermind]
  ask: [who, whom, whose, what, when, where, why, how, which, whether, ^did, ^does, ^do you, ^do i, ^do we, ^is, ^are,
    ^am, ^was, ^were, ^has, ^have you, ^should, ^shall]
  report: [if, unless, until, because, was, were, had, did, might]
es:
  cancel: [cancela, cancelar, cancele, anula, anular, aborta, abortar, deshaz, deshacer, olvida, olvídalo, espera,
    detén, deja de, ignora]
  ask: [quién, quiénes, qué, cuándo, dónde, adónde, cómo, cuál, cuáles, cuánto, cuánta, acaso, ^está, ^están, ^has, verdad$]
  report: [si, cuando, porque, había, estaba]
fr:
  cancel: [annule, annuler, annulez, annulation, abandonne, abandonner, arrête, arrêtez, stop, attends, attendez, oublie,
    oubliez, laisse tomber, ignore]
  ask: [^qui, quoi, quand, où, pourquoi, comment, combien, quel, quelle, quels, quelles, est-ce, faut-il, dois-je, as-tu]
  report: [si, parce que, était, avait]
hi:
  cancel: [रद्द, कैंसल, रुको, रुकिए, रहने दो, छोड़ो]
  ask: [कौन, किसने, क्या, कब, कहाँ, कहां, क्यों, कैसे, कितना]
  report: [अगर, यदि, था, थी, थे]
id:
  cancel: [batal, batalkan, urungkan, tunggu, berhenti, hentikan, lupakan, abaikan]
  ask: [siapa, apa, apakah, kapan, mana, kenapa, mengapa, bagaimana, berapa, sudahkah]
  report: [jika, kalau, sudah, telah, sedang, akan]
it:
  cancel: [annulla, annullare, interrompi, ferma, fermati, stop, aspetta, dimentica, lascia stare, ignora]
  ask: [chi, cosa, quando, dove, perché, ^come, quale, quali, quanto, ^hai, ^è, vero$]
  report: [se, era, aveva]
ja:
  cancel: [キャンセル, 取り消, 取消, 中止, やめ, 待って]
  ask: [誰, だれ, 何, なぜ, どうして, いつ, どこ, どれ, たか$, たの$, ですか$, っけ$]
  report: [もし, たら, ました$]
ko:
  cancel: [취소, 취소해, 취소해줘, 중지, 그만, 잠깐, 멈춰]
  ask: [누가, 누구, 왜, 언제, 어디, 어디서, 어떻게, 뭐, 무엇]
  report: [만약]
nl:
  cancel: [annuleer, annuleren, afbreken, stop, wacht, vergeet, laat maar, negeer]
  ask: [wie, wat, wanneer, waar, waarom, hoe, welke, ^is, ^zijn, ^heb, ^heeft, ^moet, ^staat]
  report: [als, indien, omdat, was, had]
pl:
  cancel: [anuluj, odwołaj, przerwij, cofnij, stop, czekaj, poczekaj, zapomnij]
  ask: [kto, co, kiedy, gdzie, dlaczego, czemu, jak, który, ile, czy]
  report: [jeśli, jeżeli, gdyby, był, była, było]
pt:
  cancel: [cancela, cancelar, cancele, anula, anular, aborta, abortar, desfaz, desfazer, esquece, esqueça, espera, espere,
    pare, ignora]
  ask: [quem, o que, quando, onde, por que, porquê, ^como, qual, quais, quanto, será que, ^está, né$]
  report: [^se, porque, estava, tinha]
ru:
  cancel: [отмена, отмени, отменить, отмените, отставить, стоп, стой, подожди, погоди, забудь, прекрати]
  ask: [кто, что, когда, где, куда, почему, зачем, как, какой, сколько, ли, разве, неужели]
  report: [если, бы, был, была, было]
th:
  cancel: [ยกเลิก, หยุด, เดี๋ยวก่อน]
  ask: [ใคร, อะไร, ทำไม, เมื่อไร, เมื่อไหร่, ที่ไหน, อย่างไร, ยังไง, หรือยัง]
  report: [ถ้า, หาก]
tr:
  cancel: [iptal, vazgeç, vazgeçtim, dur, bekle, unut, boş ver]
  ask: [kim, ne, neden, niye, niçin, nerede, nasıl, hangi, kaç, mı, mi, mu, mü]
  report: [eğer]
uk:
  cancel: [скасуй, скасувати, відміна, відміни, відставити, стоп, стій, зачекай, забудь, припини]
  ask: [хто, що, коли, де, куди, чому, навіщо, як, який, скільки, чи, хіба]
  report: [якщо, якби, був, була, було]
vi:
  cancel: [hủy, huỷ, ^thôi, khoan, khỏi, dừng, ngừng, ngưng, bỏ, chờ, đợi, hoãn, cấm]
  ask: [ai, gì, sao, đâu, nào, mấy, bao giờ, bao nhiêu, bao lâu, có phải, có nên, ^có, à$, hả$, hở$, hử$, ư$, nhỉ$, chăng$]
  report: [nếu, khi, vì, đã, đang, sẽ, vừa, bị, vẫn, rồi$]
zh:
  cancel: [取消, 撤销, 撤銷, 算了, 停止, 等等, 等一下]
  ask: [谁, 誰, 什么, 什麼, 怎么, 怎麼, 哪, 为何, 為何, 是否, 吗, 嗎, 呢$]
  report: [如果, 要是, 已经, 已經, 正在]
