# The commands of en.yaml in Vietnamese, with the same intents, slots and values.
language: vi
intents:
  take_off:
    data:
      - sentences: ["[cho <drone>] cất cánh [ngay]"]
  land:
    data:
      - sentences: ["[cho <drone>] (hạ cánh|đáp xuống) [ngay|tại đây|ở đây]"]
  move:
    data:
      - sentences:
          - "[<go>] {direction} [thêm] <distance>"
          - "<go> <distance> {direction}"
          - "<go> {direction}"
  turn:
    data:
      - sentences: ["(quay|xoay|rẽ) ([sang|qua] [bên] {side:direction};[{angle} độ])"]
      - sentences: ["quay (đầu|ngược lại)"]
        slots: {angle: 180}
  set_altitude:
    data:
      - sentences:
          - "(đặt|chỉnh|giữ) độ cao [là|ở] {altitude} mét"
          - "[bay] (lên|xuống) [đến|tới] độ cao {altitude} mét"
  set_speed:
    data:
      - sentences: ["(đặt|chỉnh) tốc độ [là] {1..15:speed} [mét (trên|mỗi) giây]"]
  return_home:
    data:
      - sentences: ["[bay|quay|trở] về (nhà|điểm xuất phát)", "(quay|trở) về"]
  take_photo:
    data:
      - sentences: ["chụp [một (tấm|bức)] (ảnh|hình)", "chụp {2..10:count} (tấm|bức) [ảnh|hình]"]
  start_recording:
    data:
      - sentences: ["[bắt đầu] <record>"]
  stop_recording:
    data:
      - sentences: ["(dừng|ngừng|kết thúc) <record>"]
  stop:
    data:
      - sentences: ["(dừng|ngừng) [lại] [ngay]", "đứng yên", "giữ [nguyên] vị trí"]
  battery:
    data:
      - sentences: ["kiểm tra pin", "(pin;còn bao nhiêu) [phần trăm]"]
lists:
  direction:
    values:
      - {in: "tiến [lên|tới]|[tiến] (về|ra) [phía] trước|thẳng", out: forward}
      - {in: "lùi [lại]|[lùi] (về|ra) [phía] sau", out: backward}
      - {in: "(sang|qua) [bên] trái", out: left}
      - {in: "(sang|qua) [bên] phải", out: right}
      - {in: "lên [cao|trên]", out: up}
      - {in: "xuống [thấp|dưới]", out: down}
  side:
    values:
      - {in: "trái|ngược chiều kim đồng hồ", out: left}
      - {in: "phải|theo chiều kim đồng hồ", out: right}
  distance:
    range: {from: 0, to: 100, fractions: halves}
  altitude:
    range: {from: 1, to: 120}
  angle:
    range: {from: 1, to: 360}
expansion_rules:
  drone: "máy bay|drone"
  go: "bay|đi|di chuyển"
  distance: "{distance} mét"
  record: "quay (phim|video)|ghi hình"
skip_words: [hãy, làm ơn, vui lòng, nhé, đi, giúp tôi]
