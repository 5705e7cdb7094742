# Words in an age, in English and Spanish, without accents. A word under `old` shows an age of 90 or more.
old: [ninety, nineties, ninetieth, ninty, hundred, hundredth, nonagenarian, centenarian, noventa, cien, ciento,
  nonagenario, nonagenaria, centenario, centenaria]
young: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen,
  sixteen, seventeen, eighteen, nineteen, twenty, thirty, forty, fifty, sixty, seventy, eighty, half,
  first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth, thirteenth, fourteenth,
  fifteenth, sixteenth, seventeenth, eighteenth, nineteenth, twentieth, thirtieth, fortieth, fiftieth, sixtieth,
  seventieth, eightieth, teens, twenties, thirties, forties, fifties, sixties, seventies, eighties,
  un, uno, una, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce, trece, catorce, quince,
  dieciseis, diecisiete, dieciocho, diecinueve, veinte, veintiun, veintiuno, veintidos, veintitres, veinticuatro,
  veinticinco, veintiseis, veintisiete, veintiocho, veintinueve, treinta, cuarenta, cincuenta, sesenta, setenta, ochenta]
# Words that may stand beside the number.
filler: [a, and, to, or, in, his, her, their, of, age, aged, early, mid, late, old, year, years, yr, yrs, "y", o, yo, s,
  st, nd, rd, th, m, f, yom, yof, ano, anos, de, edad, medio]
# Units below a year: "95 days old" is an infant.
short_units: [hour, hours, hr, hrs, day, days, week, weeks, wk, wks, month, months, mo, mos, mth, mths, hora, horas, dia,
  dias, semana, semanas, mes, meses]
