import re

import pytest

from edge_tts.text import normalize
from edge_tts.text.normalization.units import UNITS

READINGS = """
the 7-11 on Oak Street, or 7-11 stores => the seven eleven on Oak Street, or seven eleven stores
open 7-11, for a 7-11 day trial => open seven to eleven, for a seven to eleven day trial
a Boeing 787-10, open 24-7 => a Boeing seven eighty seven ten, open twenty four seven
form 10-4 says they form 3-5 groups => form ten four says they form three to five groups
Shelly Plus 2PM - 45 W, 9AM - 5PM => Shelly Plus two P M, forty five watts, nine A M to five P M
up in 3Q22 => up in the third quarter of twenty twenty two
the Q1'99 report => the first quarter of nineteen ninety nine report
2024Q4 and 1H25 sales => fourth quarter twenty twenty four and the first half of twenty twenty five sales
code 3Q22, Windows 22H2 => code three Q two two, Windows twenty two H two
Audi Q3 2022 => Audi Q three twenty twenty two
12,408 and 1,000,001 => twelve thousand four hundred eight and one million one
the 21st, 112th and 40th => the twenty first, one hundred twelfth and fortieth
1½ cups, 3/4 in, 2/3 full => one and a half cups, three quarters of an inch, two thirds full
21.300000000000001 and -0.0 => twenty one point three and zero point zero
step 2/3, rated 4.5/5 => step two of three, rated four point five out of five
120/80 mmHg => one hundred twenty over eighty millimeters of mercury
1 kWh, 1.0 kwh, -1°C => one kilowatt hour, one point zero kilowatt hours, minus one degree Celsius
a 9 V battery gives 9 V => a nine volt battery gives nine volts
870 W/m² => eight hundred seventy watts per square meter
2 BTU/(h⋅ft²) => two B T U per hour per square foot
17 kWh/100km => seventeen kilowatt hours per hundred kilometers
72°F / 22°C => seventy two degrees Fahrenheit, twenty two degrees Celsius
5 mW and 5 MW => five milliwatts and five megawatts
5m ago, 5m away => five minutes ago, five meters away
2 in of snow, 21.5 in the den => two inches of snow, twenty one point five in the den
10x10 and 1920x1080 => ten by ten and nineteen twenty by ten eighty
She is 5'11" => She is five feet eleven inches
-8~-2°C => minus eight to minus two degrees Celsius
between 2-4 PM => between two and four P M
Zone 2 - 45% => Zone two, forty five percent
6:05 a.m., 18:00, 18:30, 00:00 => six oh five A M, six P M, eighteen thirty, midnight
0:45:10 remaining => forty five minutes and ten seconds remaining
1h 20min or PT90S => one hour and twenty minutes or ninety seconds
2027-03-02T14:05:00+08:00 => March second, twenty twenty seven at fourteen oh five
Tue, 25/12/2026 => Tuesday, December twenty fifth, twenty twenty six
due 1/4, with 1/4 of it => due January fourth, with one quarter of it
12/24-12/26, 1/5 full => December twenty fourth to December twenty sixth, one fifth full
the Main St. Bakery in East St. Louis => the Main Street Bakery in East Saint Louis
34.5p/kWh, 1013 mb => thirty four point five pence per kilowatt hour, one thousand thirteen millibars
No. 2 doors are open in No. 2 => No. two doors are open in number two
In 2000 m take a 5-10 min rest => In two thousand meters take a five to ten minute rest
Dec 24-26 => December twenty fourth to twenty sixth
in 1908, 2048 steps => in nineteen oh eight, two thousand forty eight steps
in the 70s, wait 70s => in the seventies, wait seventy seconds
$1.01, $0.50, €5,50 => one dollar and one cent, fifty cents, five euros and fifty cents
-$2.5M and $5-10/month => minus two point five million dollars and five to ten dollars per month
a $5 fee, 3 GBP => a five dollar fee, three pounds
(555) 010-0199 x12 => five five five, zero one zero, zero one nine nine, extension one two
Your code is 1200. Order 150 filters. => Your code is one two zero zero. Order one hundred fifty filters.
flight UA 1549, card ****0042 => flight UA one five four nine, card zero zero four two
room 305, seat 14C => room three oh five, seat fourteen C
dial *72, then # => dial star seven two, then pound
v2.14.0 at 10.0.0.15 => version two point fourteen point zero at ten dot zero dot zero dot fifteen
a_b@example.org => A underscore B at example dot org
https://example.com/help => example dot com slash help
switch.tv and binary_sensor.door_2 => switch TV and binary sensor door two
Dr. Lee, 12 N. Elm Dr., Apt. 4 => Doctor Lee, twelve north Elm Drive, apartment four
approx. 5 vs. 6, etc. => approximately five versus six, et cetera.
Henry VIII, part II => Henry the eighth, part two
CO₂ <5% & 2+2=4 => C O two less than five percent and two plus two equals four
RV-7, 5G, 4K, 3D => RV seven, five G, four K, three D
See the list. No. 5 is open => See the list. number five is open
3 x 2 m cables, a 3 x 2 m rug => three times two meter cables, a three by two meter rug
500 ml bottles, $35 late fee => five hundred milliliter bottles, thirty five dollar late fee
Expires 08/27 => Expires August twenty twenty seven
Your card expires 11/28 => Your card expires November twenty twenty eight
The offer expires 12/31 => The offer expires December thirty first
card payment due 03/25 => card payment due March twenty fifth
1st Dec - 3rd Jan, M-F => the first of December to the third of January, Monday to Friday
as MM/DD/YY => as M M, D D, Y Y
14:00-14:45 => two P M to two forty five P M
Dinner at 7.30, or at 0630 => Dinner at seven thirty, or at six thirty
The pH is at 7.25 => The P H is at seven point two five
The bus leaves at 1.50 m/s => The bus leaves at one point five zero meters per second
at 7 : 30 => at seven thirty
a 150-watt, 1,500-hour lamp => a one hundred fifty-watt, one thousand five hundred-hour lamp
12' x 14', a 1/2" pipe, 'Zone 2' => twelve feet by fourteen feet, a half inch pipe, 'Zone two'
2-1/2 cups, 2/3 doors => two and a half cups, two out of three doors
1.5GB/2GB => one point five gigabytes of two gigabytes
unknown°C, 9 kcal/serving => unknown degrees Celsius, nine kilocalories per serving
PM10:35 => PM ten: thirty five
1.200,50 €, 4 ct/kWh => one thousand two hundred euros and fifty cents, four cents per kilowatt hour
Pay Rs. 1,50,000 => Pay one hundred fifty thousand rupees
Visa x4821 or Visa ...0042 => Visa ending in four eight two one or Visa… zero zero four two
code 90 21, new number 55501 => code nine zero, two one, new number five five five zero one
Use 4829 to sign in => Use four eight two nine to sign in
Your room is 1204 => Your room is twelve oh four
2048 unread emails, 8.3m users => two thousand forty eight unread emails, eight point three million users
rgb(255,0,10), #FF8800 => rgb(two hundred fifty five, zero, ten), F F eight eight zero zero
S02E05, Ep. 3, Rocky IV => season two, episode five, episode three, Rocky four
Stay ft. Drake, Blink-182 => Stay featuring Drake, Blink one eighty two
1 new message(s), 2 light(s) => one new message, two lights
Dr. Who is on W 34th St. => Doctor Who is on west thirty fourth Street.
PUK 8172635, the total is 1000001 => PUK eight one seven two six three five, the total is one million one
You entered 30309 => You entered three zero three zero nine
1200 K St NW, c. 1850 => twelve hundred K Street north west, circa eighteen fifty
8 AM Sun, 12 km NE, I-280 S => eight A M Sunday, twelve kilometers north east, I two eighty south
to (***) ***-4412 => to four four one two
5c/min at 68'C => five cents per minute at sixty eight degrees Celsius
cut it by 1/3, pay by 1/4 => cut it by one third, pay by January fourth
The alarm battery is at 3.05 => The alarm battery is at three point zero five
Elm Ct. has an F-150 for under-5s => Elm Court has an F one fifty for under fives
It is 7C, take the 7C. => It is seven degrees Celsius, take the seven C.
a £0.50 fee, TBA304000 => a fifty pence fee, TBA three zero four zero zero zero
code 61 0 774 => code six one, zero, seven seven four
Settings → Devices, 7 - 2 is 5 => Settings, Devices, seven minus two is five
"""
LEFT_ALONE = [
    "The sun sat low in May.",
    "No. I am in.",
    "Max and Jan may march.",
    "Give me an IV.",
    "A well-known co-op.",
]
HOME_ASSISTANT_UNITS = re.findall(
    r"\S+",
    """
    g/m³ mg/m³ μg/m³ µg/ft³ mVA VA kVA m² cm² km² mm² in² ft² yd² mi² ac ha % mg/dL mmol/L ppm ppb S/cm
    mS/cm μS/cm A mA bit/s kbit/s Gbit/s B/s kB/s MB/s KiB/s GiB/s bit Mbit B kB TB PB EB ZB YB KiB MiB
    YiB mm cm m km in ft yd mi nmi d h min s ms μs J kJ MJ GJ mWh Wh kWh MWh GWh TWh cal kcal Mcal Gcal
    kWh/100km Wh/km mi/kWh km/kWh Hz kHz MHz GHz L mL m³ ft³ CCF MCF gal lx W/m² mW W kW MW GW TW BTU/h
    in/d mm/h mbar cbar bar mPa Pa hPa kPa inHg mmHg psi inH₂O varh kvarh mvar var kvar dB dBm dBA ft/s
    m/s km/h mm/s mph kn °C °F V mV μV kV MV m³/h L/min gal/min μg mg g kg oz lb st °
""",
)


@pytest.mark.parametrize(
    ("written", "spoken"), [line.split(" => ") for line in READINGS.strip().splitlines()]
)
def test_reading(written, spoken):
    assert normalize(written, "en") == spoken


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_words_that_look_like_abbreviations_are_left_alone(text):
    assert normalize(text, "en") == text


def test_every_unit_of_home_assistant_has_a_name():
    symbols = {symbol for symbol in UNITS if symbol not in ("bar", "bit", "lux")} - {"B", "A"}
    for unit in HOME_ASSISTANT_UNITS:
        words = normalize(f"It is 300 {unit}.", "en").removeprefix("It is three hundred").strip(" .").split()
        assert words, unit
        assert words != [unit] or unit == "bar", unit
        assert not symbols & set(words), unit


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The 小笼包 cost ¥38 for a basket.", "thirty eight yuan"),
        ("In Tokyo the 寿司 cost ¥900 for a plate.", "nine hundred yen"),
        ("It is not for infants <3 months old.", "infants less than three months"),
        ("Thanks for that <3", "Thanks for that"),
    ],
)
def test_the_rest_of_the_sentence_decides_a_sign(text, words):
    spoken = normalize(text, "en")
    assert words in spoken
    assert ("less than" in spoken) == ("less than" in words)
