regions:
  US:
    streets: ['{number} {name} Street', '{number} {name} Avenue', '{number} {name} Road', '{number} {name} Drive', '{number}
        {name} Lane', '{number} {name} Court']
    states: {AK: Alaska, AL: Alabama, AR: Arkansas, AZ: Arizona, CA: California, CO: Colorado, CT: Connecticut, DC: District
        of Columbia, DE: Delaware, FL: Florida, GA: Georgia, HI: Hawaii, IA: Iowa, ID: Idaho, IL: Illinois, IN: Indiana,
      KS: Kansas, KY: Kentucky, LA: Louisiana, MA: Massachusetts, MD: Maryland, ME: Maine, MI: Michigan, MN: Minnesota,
      MO: Missouri, MS: Mississippi, MT: Montana, NC: North Carolina, ND: North Dakota, NE: Nebraska, NH: New Hampshire,
      NJ: New Jersey, NM: New Mexico, NV: Nevada, NY: New York, OH: Ohio, OK: Oklahoma, OR: Oregon, PA: Pennsylvania,
      RI: Rhode Island, SC: South Carolina, SD: South Dakota, TN: Tennessee, TX: Texas, UT: Utah, VA: Virginia, VT: Vermont,
      WA: Washington, WI: Wisconsin, WV: West Virginia, WY: Wyoming}
    cities: [Akron, Albuquerque, Amarillo, Anaheim, Anchorage, Arlington, Atlanta, Aurora, Austin, Bakersfield, Baltimore,
      Baton Rouge, Birmingham, Boise, Boston, Brooklyn, Brownsville, Buffalo, Chandler, Charlotte, Chattanooga, Chesapeake,
      Chicago, Chula Vista, Cincinnati, Cleveland, Columbus, Corpus Christi, Cypress, Dallas, Denver, Des Moines, Detroit,
      Durham, East Flatbush, El Paso, Fayetteville, Fontana, Fort Lauderdale, Fort Wayne, Fort Worth, Fremont, Fresno,
      Garland, Gilbert, Glendale, Grand Prairie, Grand Rapids, Greensboro, Henderson, Hialeah, Honolulu, Houston, Huntsville,
      Indianapolis, Irvine, Irving, Jacksonville, Jamaica, Jersey City, Kansas City, Knoxville, Laredo, Las Vegas, Lexington,
      Lincoln, Little Rock, Long Beach, Los Angeles, Louisville, Lubbock, Madison, Manhattan, Maryvale, Meads, Memphis,
      Mesa, Miami, Milwaukee, Minneapolis, Mobile, Modesto, Montgomery, Moreno Valley, Nashville, New Orleans, New York
        City, Newark, Newport News, Norfolk, North Las Vegas, Oakland, Oklahoma City, Omaha, Orlando, Overland Park, Oxnard,
      Paradise, Peoria, Philadelphia, Phoenix, Pittsburgh, Plano, Portland, Providence, Queens, Raleigh, Reno, Richmond,
      Riverside, Rochester, Sacramento, Saint Paul, Salt Lake City, San Antonio, San Bernardino, San Diego, San Francisco,
      San Jose, Santa Ana, Santa Clarita, Santa Rosa, Scottsdale, Seattle, Shreveport, South Boston, Spokane, Spring Valley,
      Staten Island, Stockton, Sunrise Manor, Tacoma, Tallahassee, Tampa, The Bronx, Toledo, Tucson, Tulsa, Upper West
        Side, Vancouver, Virginia Beach, Washington, West Raleigh, Wichita, Worcester, Yonkers]
  GB:
    streets: ['{number} {name} Road', '{number} {name} Street', '{number} {name} Lane', '{number} {name} Close', '{number}
        {name} Gardens', '{number} {name} Way']
    states: {ENG: England, NIR: Northern Ireland, SCT: Scotland, WLS: Wales}
    cities: [Aberdeen, Archway, Aylesbury, Barking, Barnsley, Basildon, Basingstoke, Bath, Battersea, Becontree, Bedford,
      Belfast, Bexley, Birkenhead, Birmingham, Blackburn, Blackpool, Bolton, Bournemouth, Bracknell, Bradford, Brent,
      Brighton, Bristol, Burnley, Cambridge, Canary Wharf, Cannock, Cardiff, Carlisle, Chatham, Chelmsford, Cheltenham,
      Chester, Chesterfield, Chingford, Colchester, Coventry, Crawley, Crewe, Croydon, Dagenham, Darlington, Derby, Derry,
      Doncaster, Dudley, Dundee, East Kilbride, Eastbourne, Edinburgh, Edmonton, Enfield Town, Exeter, Fulham, Fylde,
      Gateshead, Gillingham, Glasgow, Gloucester, Gosport, Grays, Grimsby, Guildford, Halifax, Harlow, Harrogate, Harrow,
      Hartlepool, Hastings, Hayes, Hemel Hempstead, High Peak, High Wycombe, Hove, Huddersfield, Ilford, Ipswich, Islington,
      Leeds, Leicester, Lincoln, Lisburn, Liverpool, London, Lowestoft, Luton, Maidstone, Manchester, Mansfield, Mendip,
      Middlesbrough, Milton Keynes, Newport, Northampton, Norwich, Nottingham, Nuneaton, Oldham, Oxford, Paisley, Peckham,
      Peterborough, Plymouth, Poole, Portsmouth, Preston, Purley, Putney, Reading, Redditch, Rochdale, Romford, Rotherham,
      Rugby, Saint Peters, Salford, Scunthorpe, Sheffield, Shrewsbury, Slough, Solihull, South Shields, Southall, Southampton,
      Southport, St Albans, St Helens, Stevenage, Stockport, Sunderland, Sutton, Swansea, Swindon, Tamworth, Telford,
      Tottenham, Wakefield, Walsall, Walthamstow, Warrington, Watford, Wembley, West Bromwich, Wigan, Woking, Wolverhampton,
      Worcester, Worthing, York]
  AU:
    streets: ['{number} {name} Street', '{number} {name} Road', '{number} {name} Parade', '{number} {name} Crescent',
      '{number} {name} Avenue', '{number} {name} Court']
    states: {ACT: Australian Capital Territory, NSW: New South Wales, NT: Northern Territory, QLD: Queensland, SA: South
        Australia, TAS: Tasmania, VIC: Victoria, WA: Western Australia}
    cities: [Adelaide, Adelaide Hills, Albany, Alice Springs, Ashfield, Auburn, Bacchus Marsh, Baldivis, Ballarat, Bankstown,
      Bathurst, Baulkham Hills, Bendigo, Bentleigh East, Berwick, Blacktown, Blue Mountains, Boronia, Brighton, Brisbane,
      Brunswick, Buderim, Bunbury, Bundaberg, Bundoora, Busselton, Caboolture, Cairns, Caloundra, Campsie, Canberra, Canning
        Vale, Carlingford, Castle Hill, Central Coast, Cessnock, Chatswood, Cheltenham, Coburg, Coffs Harbour, Craigieburn,
      Cranbourne East, Croydon, Dandenong, Dandenong North, Darwin, Devonport, Dianella, Doncaster, Doncaster East, Doreen,
      Dubbo, Ellenbrook, Endeavour Hills, Epping, Ferntree Gully, Forest Lake, Frankston, Frankston East, Geelong, Geraldton,
      Gladstone, Glen Iris, Glen Waverley, Glenmore Park, Glenroy, Gold Coast, Goulburn, Greenacre, Greystanes, Hampton
        Park, Hervey Bay, Hobart, Hurstville, Kalgoorlie, Kellyville, Kew, Keysborough, Kwinana, Lalor, Launceston, Liverpool,
      Logan City, Mackay, Maitland, Mandurah, Maroubra, Marrickville, Maryborough, Melbourne, Mernda, Merrylands, Mildura,
      Mill Park, Mooroolbark, Morley, Mornington, Morphett Vale, Mosman, Mount Gambier, Mount Waverley, Narre Warren,
      Newcastle, Noble Park, Northcote, Orange, Pakenham, Palmerston, Parramatta, Perth, Pittwater, Point Cook, Port Macquarie,
      Preston, Quakers Hill, Randwick, Reservoir, Richmond, Robina, Rockhampton, Rowville, Roxburgh Park, Ryde, Saint
        Albans, Shepparton, South Morang, South Yarra, Southbank, Southport, St Albans, Strathfield, Sunbury, Sunshine
        Coast, Sydney, Tamworth, Tarneit, Thornlie, Toowoomba, Townsville, Traralgon, Truganina, Tuggeranong, Upper Coomera,
      Wangaratta, Warrnambool, Werribee, Wodonga, Wollert, Wollongong]
  NZ:
    streets: ['{number} {name} Street', '{number} {name} Road', '{number} {name} Terrace', '{number} {name} Place']
    states: {AUK: Auckland, CAN: Canterbury, NTL: Northland, OTA: Otago, STL: Southland, TKI: Taranaki, WGN: Wellington,
      WKO: Waikato}
    cities: [Ashburton, Auckland, Avondale, Blenheim, Cambridge, Christchurch, Dunedin, Epsom, Gisborne, Hamilton, Hamilton
        East, Hastings, Henderson, Invercargill, Karori, Levin, Lincoln, Lower Hutt, Mangere, Mangere East, Manukau City,
      Manurewa, Massey, Massey East, Masterton, Mount Eden, Napier, Nelson, New Lynn, New Plymouth, North Shore, Otahuhu,
      Otara, Papakura, Papatoetoe, Paraparaumu, Porirua, Pukekohe East, Rangiora, Remuera, Richmond, Rolleston, Rotorua,
      Stoke, Takanini, Taupo, Tauranga, Te Atatu South, Timaru, Titirangi, Upper Hutt, Wainuiomata, Wellington, Whakatane,
      Whanganui, Whangarei]
  CA:
    streets: ['{number} {name} Street', '{number} {name} Avenue', '{number} {name} Road', '{number} {name} Crescent']
    states: {AB: Alberta, BC: British Columbia, MB: Manitoba, NB: New Brunswick, NL: Newfoundland, NS: Nova Scotia, 'ON': Ontario,
      PE: Prince Edward Island, QC: Quebec, SK: Saskatchewan}
    cities: [Abbotsford, Airdrie, Ajax, Ancaster, Aurora, Aylmer, Barrie, Beauport, Belleville, Blainville, Boucherville,
      Bowmanville, Brampton, Brandon, Brantford, Brossard, Burlington, Burnaby, Caledon, Calgary, Cambridge, Charlesbourg,
      Charlottetown, Chatham, Chicoutimi, Chilliwack, Chomedey, Châteauguay, Cloverdale, Confederation, Coquitlam, Cornwall,
      Dartmouth, Delta, Drummondville, Duvernay, East Hastings, Edmonton, Etobicoke, Fleetwood, Fort McMurray, Fredericton,
      Gatineau, Georgetown, Gloucester, Granby, Grande Prairie, Greater Sudbury, Guelph, Guildford, Halifax, Halton Hills,
      Hamilton, Hull, Innisfil, Jonquière, Kamloops, Kanata, Kelowna, Kingston, Kitchener, Kitsilano, Lakewood, Langford,
      Langley, Laval, Les Rivières, Lethbridge, London, Longueuil, Lower Sackville, Lévis, Malvern, Maple Ridge, Markham,
      Medicine Hat, Metrotown, Milton, Mission, Mississauga, Moncton, Montréal, Nanaimo, Nepean, New Westminster, Newmarket,
      Newton, Niagara Falls, Norfolk County, North Bay, North Delta, North Vancouver, Nutana Sector, Oakville, Orléans,
      Oshawa, Ottawa, Ottawa South, Peterborough, Pickering, Pierrefonds, Port Coquitlam, Prince George, Quinte West,
      Québec, Red Deer, Regina, Repentigny, Richmond, Richmond Hill, Rimouski, Rouge, Saanich, Saguenay, Saint John, Sarnia,
      Saskatoon, Shawinigan, Sherbrooke, Sherwood Park, South Surrey, Spruce Grove, Stittsville, Stoney Creek, Stouffville,
      Strawberry Hill, Sunset, Surrey, Sydney, Terrebonne, Thunder Bay, Timmins, Toronto, Vancouver, Vaughan, Verdun,
      Vernon, Victoria, Waterloo, Welland, West End, West Vancouver, Whalley, Whitby, Willowdale, Willowdale East, Windsor,
      Winnipeg, Woburn, Woodstock]
  IE:
    streets: ['{number} {name} Road', '{number} {name} Street', '{number} {name} Park', '{number} {name} Lane']
    states: {C: Connacht, L: Leinster, M: Munster, U: Ulster}
    cities: [Athlone, Balbriggan, Ballincollig, Blanchardstown, Bray, Carlow, Carrigaline, Celbridge, Cluain Meala, Cork,
      Donaghmede, Douglas, Drogheda, Droichead Nua, Dublin, Dundalk, Dún Laoghaire, Ennis, Finglas, Galway, Greystones,
      Kilkenny, Leixlip, Letterkenny, Limerick, Lucan, Malahide, Maynooth, Naas, Navan, Portlaoise, Rathfarnham, Sandyford,
      Sligo, South Dublin, Swords, Tallaght, Templeogue, Tralee, Tullamore, Waterford, Wexford]
  ES:
    streets: ['Calle {name}, {number}', 'Avenida {name}, {number}']
    states: {AN: Andalucía, AR: Aragón, AS: Asturias, CB: Cantabria, CT: Cataluña, EX: Extremadura, GA: Galicia, MC: Murcia,
      NC: Navarra, RI: La Rioja}
    cities: [A Coruña, Albacete, Alcobendas, Alcorcón, Alcoy, Algeciras, Algorta, Alicante, Almería, Aluche, Aranjuez,
      Arganda, Arganzuela, Arona, Arrecife, Avilés, Badajoz, Badalona, Barakaldo, Barcelona, Benalmádena, Benidorm, Bilbao,
      Buenavista, Burgos, Cadiz, Calvià, Campiña, Carabanchel, Cartagena, Castelldefels, Centro, Ceuta, Chamartín, Chamberí,
      Ciudad Lineal, Ciudad Real, Ciutat Vella, Coslada, Cuenca, Cáceres, Córdoba, Delicias, Dos Hermanas, Eixample, El
        Ejido, Elche, Elda, Estepona, Ferrol, Fuencarral, Fuengirola, Fuenlabrada, Gamonal, Gandia, Getafe, Getxo, Gijón,
      Girona, Granada, Granollers, Gràcia, Guadalajara, Hortaleza, Huelva, Huesca, Ibiza, Irun, Jaén, La Laguna, Las Águilas,
      Latina, Leganés, Les Corts, León, Linares, Lleida, Logroño, Lorca, Lugo, Madrid, Madrid Centro, Majadahonda, Manresa,
      Marbella, Mataró, Melilla, Mijas, Moratalaz, Motril, Murcia, Málaga, Mérida, Móstoles, Nou Barris, Numancia, Orihuela,
      Ourense, Oviedo, Palencia, Palma, Pamplona, Parla, Paterna, Pinar del Rey, Ponferrada, Pontevedra, Pueblo Nuevo,
      Puertollano, Retiro, Reus, Roquetas de Mar, Rubí, Sabadell, Sagrada Família, Sagunto, Salamanca, San Fernando, Sant
        Andreu, Sant Martí, Santa Lucía, Santander, Santutxu, Segovia, Sevilla, Tarragona, Telde, Terrassa, Toledo, Torrelavega,
      Torremolinos, Torrent, Torrevieja, Usera, Utrera, Valdefuentes, Valdemoro, Valencia, Valladolid, Vallecas, Valverde,
      Ventas, Vicálvaro, Vigo, Viladecans, Villaverde, Zamora, Zaragoza, Ávila]
countries: [Afghanistan, Algeria, Angola, Argentina, Australia, Austria, Azerbaijan, Bangladesh, Belarus, Belgium, Benin,
  Bolivia, Brazil, Bulgaria, Burundi, Cambodia, Cameroon, Canada, Chad, Chile, China, Colombia, Cuba, Czechia, Denmark,
  Ecuador, Egypt, Eritrea, Ethiopia, Finland, France, Germany, Ghana, Greece, Guatemala, Guinea, Haiti, Honduras, Hungary,
  India, Indonesia, Iran, Iraq, Israel, Italy, Japan, Jordan, Kazakhstan, Kenya, Kyrgyzstan, Laos, Lebanon, Libya, Madagascar,
  Malawi, Malaysia, Mali, Mexico, Morocco, Mozambique, Myanmar, Nepal, Nicaragua, Niger, Nigeria, Norway, Pakistan, Paraguay,
  Peru, Philippines, Poland, Portugal, Romania, Russia, Rwanda, Senegal, Serbia, Singapore, Slovakia, Somalia, Spain,
  Sudan, Sweden, Switzerland, Syria, Taiwan, Tajikistan, Tanzania, Thailand, Togo, Tunisia, Turkey, Turkmenistan, Uganda,
  Ukraine, Uzbekistan, Venezuela, Vietnam, Yemen, Zambia, Zimbabwe]
sites: [Alderbank, Alderbrook, Aldercrest, Alderdale, Alderfield, Alderford, Aldergate, Alderhaven, Aldermont, Alderridge,
  Alderview, Alderwood, Ashbank, Ashbrook, Ashcrest, Ashdale, Ashfield, Ashford, Ashgate, Ashhaven, Ashmont, Ashridge,
  Ashview, Ashwood, Birchbank, Birchbrook, Birchcrest, Birchdale, Birchfield, Birchford, Birchgate, Birchhaven, Birchmont,
  Birchridge, Birchview, Birchwood, Briarbank, Briarbrook, Briarcrest, Briardale, Briarfield, Briarford, Briargate, Briarhaven,
  Briarmont, Briarridge, Briarview, Briarwood, Cedarbank, Cedarbrook, Cedarcrest, Cedardale, Cedarfield, Cedarford, Cedargate,
  Cedarhaven, Cedarmont, Cedarridge, Cedarview, Cedarwood, Elmbank, Elmbrook, Elmcrest, Elmdale, Elmfield, Elmford, Elmgate,
  Elmhaven, Elmmont, Elmridge, Elmview, Elmwood, Fairbank, Fairbrook, Faircrest, Fairdale, Fairfield, Fairford, Fairgate,
  Fairhaven, Fairmont, Fairridge, Fairview, Fairwood, Fernbank, Fernbrook, Ferncrest, Ferndale, Fernfield, Fernford, Ferngate,
  Fernhaven, Fernmont, Fernridge, Fernview, Fernwood, Glenbank, Glenbrook, Glencrest, Glendale, Glenfield, Glenford, Glengate,
  Glenhaven, Glenmont, Glenridge, Glenview, Glenwood, Hazelbank, Hazelbrook, Hazelcrest, Hazeldale, Hazelfield, Hazelford,
  Hazelgate, Hazelhaven, Hazelmont, Hazelridge, Hazelview, Hazelwood, Heathbank, Heathbrook, Heathcrest, Heathdale, Heathfield,
  Heathford, Heathgate, Heathhaven, Heathmont, Heathridge, Heathview, Heathwood, Hollybank, Hollybrook, Hollycrest, Hollydale,
  Hollyfield, Hollyford, Hollygate, Hollyhaven, Hollymont, Hollyridge, Hollyview, Hollywood, Lakebank, Lakebrook, Lakecrest,
  Lakedale, Lakefield, Lakeford, Lakegate, Lakehaven, Lakemont, Lakeridge, Lakeview, Lakewood, Maplebank, Maplebrook,
  Maplecrest, Mapledale, Maplefield, Mapleford, Maplegate, Maplehaven, Maplemont, Mapleridge, Mapleview, Maplewood, Millbank,
  Millbrook, Millcrest, Milldale, Millfield, Millford, Millgate, Millhaven, Millmont, Millridge, Millview, Millwood, Oakbank,
  Oakbrook, Oakcrest, Oakdale, Oakfield, Oakford, Oakgate, Oakhaven, Oakmont, Oakridge, Oakview, Oakwood, Pinebank, Pinebrook,
  Pinecrest, Pinedale, Pinefield, Pineford, Pinegate, Pinehaven, Pinemont, Pineridge, Pineview, Pinewood, Rosebank, Rosebrook,
  Rosecrest, Rosedale, Rosefield, Roseford, Rosegate, Rosehaven, Rosemont, Roseridge, Roseview, Rosewood, Stonebank, Stonebrook,
  Stonecrest, Stonedale, Stonefield, Stoneford, Stonegate, Stonehaven, Stonemont, Stoneridge, Stoneview, Stonewood, Willowbank,
  Willowbrook, Willowcrest, Willowdale, Willowfield, Willowford, Willowgate, Willowhaven, Willowmont, Willowridge, Willowview,
  Willowwood]
kinds: [hospital, hospice, infirmary, clinic, practice, surgery, medical, health, healthcare, centre, center, laboratory,
  pathology, imaging, institute, care, nursing, home, service, ward, unit, wing, floor, suite, pharmacy, chemist, school,
  college, university, nursery, church, insurance, county, park, station, po, box, clinica, centro]
